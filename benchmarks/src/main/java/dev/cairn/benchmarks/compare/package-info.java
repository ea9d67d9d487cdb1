/** Runs the trials of Cairn and its peers, and sets their results side by side. */
@NullMarked
package dev.cairn.benchmarks.compare;

import org.jspecify.annotations.NullMarked;
