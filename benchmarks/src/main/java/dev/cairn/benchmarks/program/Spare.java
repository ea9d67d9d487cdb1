package dev.cairn.benchmarks.program;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** The last node of a cluster, which waits for a shard to be moved to it. */
public final class Spare {
  private Spare() {}

  /** Starts it, with nothing moving by itself, and gives its id. */
  public static int join(LocalCluster cluster, Cairn cairn) {
    cairn.admin().placement().set(ClusterSetting.BALANCE, 0);
    cluster.start(cluster.size() - 1);
    awaitStatus(
        cairn, status -> status.node(cluster.size()).filter(ClusterStatus.Node::up).isPresent());
    return cluster.size();
  }

  public static void awaitStatus(Cairn cairn, Predicate<ClusterStatus> reached) {
    for (long endNanos = System.nanoTime() + MINUTES.toNanos(3);
        !reached.test(cairn.admin().status());
        LockSupport.parkNanos(MILLISECONDS.toNanos(100))) {
      if (System.nanoTime() - endNanos > 0) {
        throw new IllegalStateException("the move is stuck");
      }
    }
  }
}
