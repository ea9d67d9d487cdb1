/** What a command shows its user: output, progress, errors and exit codes. */
@NullMarked
package dev.cairn.cli.terminal;

import org.jspecify.annotations.NullMarked;
