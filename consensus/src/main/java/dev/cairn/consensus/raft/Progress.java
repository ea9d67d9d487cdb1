package dev.cairn.consensus.raft;

import dev.cairn.consensus.time.Clocks;

/** What a follower has heard of its leader's commit index, to judge if it keeps up. Thread-safe. */
final class Progress {
  private static final long FRESH_MILLIS = GroupOptions.ELECTION_TIMEOUT_MILLIS;

  private final Clocks clocks;
  private long heardMillis;
  private long sampledMillis;
  private long sample;
  private long latest;

  /** The sample before last: under load the newest is always a little ahead of any follower. */
  private long target;

  Progress(Clocks clocks) {
    this.clocks = clocks;
    this.heardMillis = clocks.monotonicMillis() - FRESH_MILLIS;
    this.sampledMillis = heardMillis;
  }

  synchronized void heard(long committedIndex) {
    long now = clocks.monotonicMillis();
    if (now - sampledMillis >= FRESH_MILLIS) {
      target = now - heardMillis < FRESH_MILLIS ? sample : committedIndex;
      sample = committedIndex;
      sampledMillis = now;
    }
    heardMillis = now;
    latest = committedIndex;
  }

  /** The last that it has heard. */
  synchronized long committedIndex() {
    return latest;
  }

  synchronized boolean isCaughtUp(long appliedIndex) {
    return clocks.monotonicMillis() - heardMillis < FRESH_MILLIS && appliedIndex >= target;
  }
}
