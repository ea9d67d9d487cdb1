/** Measures one system, as three processes on loopback, from a JVM of its own. */
@NullMarked
package dev.cairn.benchmarks.trial;

import org.jspecify.annotations.NullMarked;
