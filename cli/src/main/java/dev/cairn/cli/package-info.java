/** The {@code cairn} program: its list of commands, and how a run ends. */
@NullMarked
package dev.cairn.cli;

import org.jspecify.annotations.NullMarked;
