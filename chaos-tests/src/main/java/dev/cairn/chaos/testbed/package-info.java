/** Real nodes, behind a network and on machines that can be made to fail. */
@NullMarked
package dev.cairn.chaos.testbed;

import org.jspecify.annotations.NullMarked;
