package dev.cairn.store.shard;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.data.Reply;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/**
 * The operations a second that a replica serves. The figure lingers, so that after a change of
 * leader the old one's stands until the new one has its own. Thread-safe.
 */
public final class LoadMeter {
  private static final long PERIOD_NANOS = SECONDS.toNanos(4);

  private final LongAdder operations = new LongAdder();
  private final long[] lastPeriods = new long[3];
  private long startNanos = System.nanoTime();
  private int periods;

  /** Gives the reply back. */
  Reply count(Reply reply) {
    if (reply instanceof Reply.Served served) {
      operations.add(served.results().size());
    }
    return reply;
  }

  /** To be called every second or so. */
  public synchronized long perSecond() {
    long nanos = System.nanoTime() - startNanos;
    if (nanos >= PERIOD_NANOS) {
      startNanos += nanos;
      periods = (periods + 1) % lastPeriods.length;
      lastPeriods[periods] = Math.round((double) operations.sumThenReset() * 1e9 / (double) nanos);
    }
    return LongStream.of(lastPeriods).max().orElseThrow();
  }
}
