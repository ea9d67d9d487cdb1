package dev.cairn.consensus.snapshot;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** Holds all of a node's downloads together to a rate. Thread-safe. */
public final class Throttle {
  private final LongSupplier bytesPerSecond;
  private long paidUntilNanos = System.nanoTime();

  public Throttle(LongSupplier bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  /** Waits until the bytes before these have had their time. */
  void take(int bytes) {
    long untilNanos;
    synchronized (this) {
      long now = System.nanoTime();
      untilNanos = paidUntilNanos - now > 0 ? paidUntilNanos : now;
      paidUntilNanos = untilNanos + SECONDS.toNanos(bytes) / bytesPerSecond.getAsLong();
    }
    for (long left = untilNanos - System.nanoTime();
        left > 0;
        left = untilNanos - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
