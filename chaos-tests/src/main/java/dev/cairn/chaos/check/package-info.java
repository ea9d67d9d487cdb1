/** Judges histories: pure functions from operations to findings. */
@NullMarked
package dev.cairn.chaos.check;

import org.jspecify.annotations.NullMarked;
