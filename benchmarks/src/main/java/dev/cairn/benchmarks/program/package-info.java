/** Where the benchmark programs keep their files. */
@NullMarked
package dev.cairn.benchmarks.program;

import org.jspecify.annotations.NullMarked;
