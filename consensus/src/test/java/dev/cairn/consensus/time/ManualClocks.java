package dev.cairn.consensus.time;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.atomic.AtomicLong;

/** Clocks that move only when told to. */
public final class ManualClocks implements Clocks {
  private final AtomicLong monotonicMillis = new AtomicLong();
  private final AtomicLong wallMillis = new AtomicLong(1_800_000_000_000L);

  public void advance(long millis) {
    monotonicMillis.addAndGet(millis);
    jumpWall(millis);
  }

  public void jumpWall(long millis) {
    wallMillis.addAndGet(millis);
  }

  @Override
  public long monotonicNanos() {
    return MILLISECONDS.toNanos(monotonicMillis.get());
  }

  @Override
  public long wallMillis() {
    return wallMillis.get();
  }
}
