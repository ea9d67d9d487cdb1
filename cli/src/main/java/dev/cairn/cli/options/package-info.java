/** The options that commands share, and the units in which they are written. */
@NullMarked
package dev.cairn.cli.options;

import org.jspecify.annotations.NullMarked;
