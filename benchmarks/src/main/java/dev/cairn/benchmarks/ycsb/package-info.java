/** A binding for the Yahoo! Cloud Serving Benchmark, and a run of its core workloads. */
@NullMarked
package dev.cairn.benchmarks.ycsb;

import org.jspecify.annotations.NullMarked;
