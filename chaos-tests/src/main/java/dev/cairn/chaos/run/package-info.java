/** One run from start to verdict. */
@NullMarked
package dev.cairn.chaos.run;

import org.jspecify.annotations.NullMarked;
