package dev.cairn.consensus.time;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;

/** Counts durations in fixed buckets, with no lock. Thread-safe. */
public final class Timings {
  /** The upper bound of each bucket, in seconds. */
  public static final List<Double> BOUNDS =
      List.of(
          0.000_05,
          0.000_1,
          0.000_25,
          0.000_5,
          0.001,
          0.002_5,
          0.005,
          0.01,
          0.025,
          0.05,
          0.1,
          0.25,
          0.5,
          1.0,
          2.5,
          10.0,
          Double.POSITIVE_INFINITY);

  private static final long[] BOUND_NANOS =
      BOUNDS.stream().mapToLong(seconds -> Math.round(seconds * 1e9)).toArray();

  private final AtomicLongArray counts = new AtomicLongArray(BOUND_NANOS.length);
  private final DoubleAdder seconds = new DoubleAdder();

  /** Counts so many things that each took that long. */
  public void add(long nanos, long count) {
    int found = Arrays.binarySearch(BOUND_NANOS, nanos);
    counts.addAndGet(found < 0 ? -found - 1 : found, count);
    seconds.add((double) nanos * (double) count / 1e9);
  }

  /** By bucket. */
  public long[] counts() {
    return IntStream.range(0, counts.length()).mapToLong(counts::get).toArray();
  }

  public double totalSeconds() {
    return seconds.sum();
  }
}
