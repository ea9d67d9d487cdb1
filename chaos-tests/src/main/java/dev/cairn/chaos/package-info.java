/** The chaos suite's command line. */
@NullMarked
package dev.cairn.chaos;

import org.jspecify.annotations.NullMarked;
