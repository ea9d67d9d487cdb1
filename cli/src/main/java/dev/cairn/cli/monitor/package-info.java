/** What a node measures of itself, for Prometheus and for the console. */
@NullMarked
package dev.cairn.cli.monitor;

import org.jspecify.annotations.NullMarked;
