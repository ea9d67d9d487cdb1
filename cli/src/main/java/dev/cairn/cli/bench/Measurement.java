package dev.cairn.cli.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import org.HdrHistogram.AbstractHistogram;
import org.jspecify.annotations.Nullable;

/**
 * What a run achieved. Calls that failed or read a wrong value count as errors and nothing else.
 */
public record Measurement(
    long operations,
    double opsPerSecond,
    long p50Micros,
    long p99Micros,
    long maxMicros,
    long errors,
    @Nullable Throwable firstError) {

  public static Measurement of(
      AbstractHistogram latencyNanos, long elapsedNanos, long errors, @Nullable Throwable first) {
    return new Measurement(
        latencyNanos.getTotalCount(),
        Math.round(latencyNanos.getTotalCount() * 1e11 / (double) elapsedNanos) / 100.0,
        NANOSECONDS.toMicros(latencyNanos.getValueAtPercentile(50)),
        NANOSECONDS.toMicros(latencyNanos.getValueAtPercentile(99)),
        NANOSECONDS.toMicros(latencyNanos.getMaxValue()),
        errors,
        first);
  }
}
