/** The Redis protocol, against Kvrocks and Valkey, and at its largest sizes. */
@NullMarked
package dev.cairn.benchmarks.redis;

import org.jspecify.annotations.NullMarked;
