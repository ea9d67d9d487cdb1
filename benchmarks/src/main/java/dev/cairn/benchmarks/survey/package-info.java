/** Timings of every kind of command and job, to find what is slowest. */
@NullMarked
package dev.cairn.benchmarks.survey;

import org.jspecify.annotations.NullMarked;
