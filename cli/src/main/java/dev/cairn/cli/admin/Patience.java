package dev.cairn.cli.admin;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Paces attempts until a time-out, which starts when this is made. */
final class Patience {
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Long enough for the client to get past two nodes that hang. */
  private static final Duration MAX_ATTEMPT = Duration.ofSeconds(6);

  private final long startNanos = System.nanoTime();
  private final Duration timeout;

  Patience(Duration timeout) {
    this.timeout = timeout;
  }

  /** How long the next attempt may take. Even the last gets time for an answer. */
  Duration attempt() {
    return Collections.min(List.of(left().plus(PAUSE.multipliedBy(2)), MAX_ATTEMPT));
  }

  /** Waits before another attempt, or says that there is no time for one. */
  boolean pause() {
    LockSupport.parkNanos(PAUSE.toNanos());
    return !left().isZero() && !Thread.currentThread().isInterrupted();
  }

  private Duration left() {
    Duration left = timeout.minusNanos(System.nanoTime() - startNanos);
    return left.isNegative() ? Duration.ZERO : left;
  }
}
