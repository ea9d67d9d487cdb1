/** What the benchmark programs share: their start, their child processes and their directories. */
@NullMarked
package dev.cairn.benchmarks.program;

import org.jspecify.annotations.NullMarked;
