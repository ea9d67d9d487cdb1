/** The command that runs a node, and its settings. */
@NullMarked
package dev.cairn.cli.server;

import org.jspecify.annotations.NullMarked;
