/** Commands that read and write keys. */
@NullMarked
package dev.cairn.cli.keys;

import org.jspecify.annotations.NullMarked;
