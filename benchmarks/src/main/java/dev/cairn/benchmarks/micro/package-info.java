/** Measures small parts by themselves, with JMH. */
@NullMarked
package dev.cairn.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
