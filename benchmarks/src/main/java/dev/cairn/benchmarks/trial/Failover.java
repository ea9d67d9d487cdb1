package dev.cairn.benchmarks.trial;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

/** Times how long a key takes no writes when its leader is killed. */
final class Failover {
  private static final long PROBE_MILLIS = 10;
  private static final Duration MAX_OUTAGE = Duration.ofSeconds(60);

  /** Longer than any system's election time-out, so that a restarted node is a full voter again. */
  private static final Duration CALM = Duration.ofSeconds(2);

  private final Contender cluster;
  private final Store store;
  private final Dataset dataset;

  Failover(Contender cluster, Store store, Dataset dataset) {
    this.cluster = cluster;
    this.store = store;
    this.dataset = dataset;
  }

  /** The time from SIGKILL to the first acknowledged write. Leaves the cluster whole again. */
  Duration measure() throws IOException, InterruptedException {
    long calmNanos = System.nanoTime();
    while (System.nanoTime() - calmNanos < CALM.toNanos()) {
      awaitWrite();
    }
    int leader = cluster.awaitLeader(dataset.key(0));
    awaitWrite();

    long killedNanos = System.nanoTime();
    cluster.kill(leader);
    awaitWrite();
    Duration outage = Duration.ofNanos(System.nanoTime() - killedNanos);

    cluster.start(leader);
    cluster.awaitLeader(dataset.key(0));
    return outage;
  }

  /**
   * Sends new writes without waiting for earlier ones. A write that was forwarded to the dead
   * leader is lost until its time-out, which says nothing of when the cluster was back.
   */
  private void awaitWrite() throws InterruptedException {
    CountDownLatch acknowledged = new CountDownLatch(1);
    long startNanos = System.nanoTime();
    do {
      if (System.nanoTime() - startNanos > MAX_OUTAGE.toNanos()) {
        throw new Failure(Exit.UNAVAILABLE, "no write was acknowledged for a minute");
      }
      store.put(
          dataset.key(0),
          dataset.value(0, ThreadLocalRandom.current().nextLong()),
          (_, error) -> {
            if (error == null) {
              acknowledged.countDown();
            }
          });
    } while (!acknowledged.await(PROBE_MILLIS, MILLISECONDS));
  }
}
