/** Measures the cache engine against Valkey, ranges, watches and tenants' limits. */
@NullMarked
package dev.cairn.benchmarks.model;

import org.jspecify.annotations.NullMarked;
