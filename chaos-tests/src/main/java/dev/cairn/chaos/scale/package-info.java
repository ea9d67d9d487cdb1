/** A cluster that grows and shrinks under traffic, with no other fault. */
@NullMarked
package dev.cairn.chaos.scale;

import org.jspecify.annotations.NullMarked;
