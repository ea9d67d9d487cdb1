package dev.cairn.store.limit;

/** A token bucket that can be overdrawn, and that measures what is asked of it. For one thread. */
final class Bucket {
  /** What may be saved up. It is short, so that even a brief flood keeps close to the limit. */
  private static final double BURST_SECONDS = 0.25;

  /** A client that was held back comes again when this much has built up. */
  private static final double PAUSE_SECONDS = 0.02;

  /** Lets a node's part grow before it is ever short. */
  private static final double HEADROOM = 1.25;

  private double perSecond;
  private double tokens = Double.MAX_VALUE;
  private long filledNanos;
  private double taken;
  private boolean starved;

  /** Adds what has built up at a rate, which is endless for no limit. */
  void fill(double ratePerSecond, long nowNanos) {
    perSecond = ratePerSecond;
    double capacity = Math.max(1, perSecond * BURST_SECONDS);
    tokens =
        Math.min(capacity, tokens + perSecond * (double) Math.max(1, nowNanos - filledNanos) / 1e9);
    filledNanos = nowNanos;
  }

  boolean isOpen() {
    starved |= tokens < 1;
    return tokens >= 1;
  }

  /** A negative amount gives back. */
  void take(double amount) {
    tokens -= amount;
    taken += amount;
  }

  long millisUntilOpen() {
    return tokens >= 1
        ? 0
        : (long) Math.ceil(1_000 * Math.min(1, Math.max(PAUSE_SECONDS, (1 - tokens) / perSecond)));
  }

  /** The fraction of a limit that would have done over the last stretch, or 1 if it ran short. */
  double demand(long limit, double seconds) {
    double fraction =
        limit == 0
            ? 0
            : starved ? 1 : Math.min(1, HEADROOM * Math.max(0, taken) / seconds / (double) limit);
    taken = 0;
    starved = false;
    return fraction;
  }
}
