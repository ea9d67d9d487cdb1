package dev.cairn.client;

import dev.cairn.protocol.net.Fault;

/**
 * How long a lane waits for one attempt, beside the time to carry its bytes. That doubles after
 * every three that run out of time, so that a slow link gets its batch through in the end. An
 * attempt that was never sent, or whose connection breaks, says nothing of speed. Owned by the I/O
 * thread.
 */
final class Patience {
  private static final long FIRST_MILLIS = 1_000;
  private static final int MAX_DOUBLINGS = 4;

  private static final int BYTES_PER_MILLI = 4 << 10;

  private int timeouts;

  /** A large batch that is sent again too soon only adds to the load that delays it. */
  static long millisToCarry(int bytes) {
    return bytes / BYTES_PER_MILLI;
  }

  long millis() {
    return FIRST_MILLIS << Math.min(timeouts / 3, MAX_DOUBLINGS);
  }

  void onFailure(Fault fault, long waitedMillis) {
    timeouts += fault == Fault.UNKNOWN && waitedMillis >= millis() ? 1 : 0;
  }

  void onAnswer() {
    timeouts = 0;
  }
}
