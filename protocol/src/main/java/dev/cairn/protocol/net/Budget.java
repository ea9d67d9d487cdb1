package dev.cairn.protocol.net;

import java.util.concurrent.atomic.AtomicLong;

/** The memory that requests and replies may hold at once. Thread-safe. */
final class Budget {
  /** What a call costs beyond its payload. */
  private static final int OVERHEAD_BYTES = 1024;

  private static final int SMALL_BYTES = 16 << 10;

  private final long limitBytes;
  private final AtomicLong usedBytes = new AtomicLong();

  Budget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Small payloads may go a quarter over, so that a few large ones cannot shut out the rest. */
  boolean tryTake(int payloadBytes) {
    long limit = payloadBytes <= SMALL_BYTES ? limitBytes + limitBytes / 4 : limitBytes;
    if (usedBytes.addAndGet(payloadBytes + OVERHEAD_BYTES) <= limit) {
      return true;
    }
    release(payloadBytes);
    return false;
  }

  void release(int payloadBytes) {
    usedBytes.addAndGet(-(payloadBytes + OVERHEAD_BYTES));
  }
}
