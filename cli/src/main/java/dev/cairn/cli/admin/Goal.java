package dev.cairn.cli.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/** A state of the cluster that can be waited for. */
public enum Goal {
  HEALTHY,
  BALANCED;

  public static final Duration DEFAULT_WAIT = Duration.ofSeconds(60);

  private static final long POLL_MILLIS = 100;
  private static final long MAX_ATTEMPT_MILLIS = 6_000;

  /** Waits, even while no node can be reached, and fails as unavailable after the time-out. */
  public ClusterStatus await(String addresses, Duration timeout) {
    return await(addresses, timeout, () -> {});
  }

  /** As {@link #await(String, Duration)}, with a check between attempts that may throw. */
  public ClusterStatus await(String addresses, Duration timeout, Runnable check) {
    long startNanos = System.nanoTime();
    String obstacle = "no time was allowed";
    for (long leftMillis = timeout.toMillis();
        leftMillis > 0;
        leftMillis = timeout.minusNanos(System.nanoTime() - startNanos).toMillis()) {
      check.run();
      Duration attempt = Duration.ofMillis(Math.min(leftMillis + POLL_MILLIS, MAX_ATTEMPT_MILLIS));
      try (Cairn cairn = Cairn.builder().timeout(attempt).connect(addresses)) {
        ClusterStatus status = cairn.admin().status();
        if (this == HEALTHY ? status.healthy() : status.balanced()) {
          return status;
        }
        obstacle = "'cairn status' shows what is missing";
      } catch (CairnException e) {
        obstacle = String.valueOf(e.getMessage());
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(POLL_MILLIS));
    }
    throw new Failure(
        Exit.UNAVAILABLE,
        "the cluster is not %s after %s; %s"
            .formatted(name().toLowerCase(Locale.ROOT), Units.format(timeout), obstacle));
  }
}
