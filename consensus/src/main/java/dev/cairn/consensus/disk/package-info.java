/** Files that survive a crash whole, and say so when they have not. */
@NullMarked
package dev.cairn.consensus.disk;

import org.jspecify.annotations.NullMarked;
