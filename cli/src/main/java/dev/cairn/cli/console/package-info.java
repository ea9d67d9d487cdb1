/** A node's HTTP port: the console, the metrics and the probes. */
@NullMarked
package dev.cairn.cli.console;

import org.jspecify.annotations.NullMarked;
