/** A closed-loop load driver for any key-value store, and {@code cairn bench}, which runs it. */
@NullMarked
package dev.cairn.cli.bench;

import org.jspecify.annotations.NullMarked;
