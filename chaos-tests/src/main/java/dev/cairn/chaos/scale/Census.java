package dev.cairn.chaos.scale;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Admin;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.NodeInfo;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Watches one rebalancing, and judges where it ends. Moves are counted in slots, as keys are
 * uniform.
 */
final class Census {
  private static final long PATIENCE_NANOS = MINUTES.toNanos(10);
  private static final int MOST_STORES = 5;

  private final Admin admin;
  private final ClusterStatus before;
  private ClusterStatus last;
  private long movedSlots;

  Census(Admin admin) {
    this.admin = admin;
    this.before = admin.status();
    this.last = before;
  }

  /** Looks so often that no replica comes and goes unseen. */
  ClusterStatus await(Predicate<ClusterStatus> wanted) {
    for (long startNanos = System.nanoTime(); System.nanoTime() - startNanos < PATIENCE_NANOS; ) {
      ClusterStatus now = admin.status();
      for (ClusterStatus.Shard shard : now.shards()) {
        List<Integer> earlier = last.shardAt(shard.slots().first()).group().replicas();
        movedSlots +=
            shard.slots().size()
                * shard.group().replicas().stream().filter(node -> !earlier.contains(node)).count();
      }
      last = now;
      if (wanted.test(now)) {
        return now;
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(100));
    }
    throw new IllegalStateException("the cluster has not come to rest in ten minutes");
  }

  String describe(ClusterStatus status) {
    return "%d shards; sizes %s, within %.0f%% of the mean; leaders %s; moved %.2f times the least possible"
        .formatted(
            status.shards().size(),
            stores(status).stream().map(node -> Text.size(node.bytes())).toList(),
            100 * unevenness(status),
            stores(status).stream().map(ClusterStatus.Node::leaders).toList(),
            excess(status));
  }

  List<String> objections(ClusterStatus status) {
    IntSummaryStatistics leaders =
        stores(status).stream().mapToInt(ClusterStatus.Node::leaders).summaryStatistics();
    return Map.of(
            "a store is over 15% from the mean", unevenness(status) > 0.15,
            "there are over three shards for each store", status.shards().size() > 3 * MOST_STORES,
            "the leaders are uneven",
                leaders.getMin() == 0 || leaders.getMax() - leaders.getMin() > 1,
            "too much was moved", excess(status) > 1.25)
        .entrySet()
        .stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static double unevenness(ClusterStatus status) {
    LongSummaryStatistics bytes =
        stores(status).stream().mapToLong(ClusterStatus.Node::bytes).summaryStatistics();
    return Math.max(
        (double) bytes.getMax() / bytes.getAverage() - 1,
        1 - (double) bytes.getMin() / bytes.getAverage());
  }

  /** The least possible is what brings each store that has less up to the mean. */
  private double excess(ClusterStatus status) {
    double mean =
        stores(status).stream().mapToInt(node -> slotsOn(status, node)).average().orElseThrow();
    return (double) movedSlots
        / stores(status).stream()
            .mapToDouble(node -> Math.max(0, mean - slotsOn(before, node)))
            .sum();
  }

  private static int slotsOn(ClusterStatus status, ClusterStatus.Node node) {
    return status.shards().stream()
        .filter(shard -> shard.group().replicas().contains(node.info().id()))
        .mapToInt(shard -> shard.slots().size())
        .sum();
  }

  private static List<ClusterStatus.Node> stores(ClusterStatus status) {
    return status.nodes().stream()
        .filter(node -> node.info().state() == NodeInfo.State.ACTIVE)
        .toList();
  }
}
