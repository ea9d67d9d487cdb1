package dev.cairn.pd.plan;

import static java.util.Comparator.comparingInt;

import dev.cairn.protocol.cluster.ClusterStatus;
import io.protostuff.Tag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spreads the shards' leaders evenly over the nodes. */
public final class LeaderBalance {
  /** Hands a shard's leadership from one node to another. */
  public record Transfer(@Tag(1) int shard, @Tag(2) int from, @Tag(3) int to) {}

  private LeaderBalance() {}

  /**
   * Transfers, each to a replica that is caught up and leads at least two shards fewer. Every one
   * makes the spread strictly more even, so planning again and again comes to an end.
   */
  public static List<Transfer> plan(List<ClusterStatus.Shard> shards) {
    Map<Integer, Integer> led = new HashMap<>();
    shards.forEach(shard -> led.merge(shard.group().leader(), 1, Integer::sum));
    List<Transfer> transfers = new ArrayList<>();
    for (ClusterStatus.Shard shard : shards) {
      ClusterStatus.Group group = shard.group();
      int from = group.leader();
      int to =
          group.replicas().stream()
              .filter(node -> !group.lagging().contains(node))
              .min(comparingInt(node -> led.getOrDefault(node, 0)))
              .orElse(from);
      if (from != 0 && led.getOrDefault(from, 0) - led.getOrDefault(to, 0) >= 2) {
        transfers.add(new Transfer(shard.id(), from, to));
        led.merge(from, -1, Integer::sum);
        led.merge(to, 1, Integer::sum);
      }
    }
    return transfers;
  }
}
