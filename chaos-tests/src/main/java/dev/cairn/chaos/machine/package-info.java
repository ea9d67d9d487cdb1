/** The disk and the wall clock under a node, which can be made to fail. */
@NullMarked
package dev.cairn.chaos.machine;

import org.jspecify.annotations.NullMarked;
