package dev.cairn.protocol.cluster;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;

/**
 * The cluster as its nodes report it now. A leader of 0 means none.
 *
 * @param healthy every shard, and the placement driver, has a leader and all replicas caught up
 * @param balanced healthy, and nothing is left to plan
 */
public record ClusterStatus(
    @Tag(1) String clusterId,
    @Tag(2) boolean healthy,
    @Tag(3) boolean balanced,
    @Tag(4) List<Node> nodes,
    @Tag(5) List<Shard> shards,
    @Tag(6) Group placementDriver) {
  public static final Method<Method.None, ClusterStatus> METHOD =
      Method.of(6, Method.None.class, ClusterStatus.class);

  /** A node, with the numbers of shards that it holds and leads. */
  public record Node(
      @Tag(1) NodeInfo info, @Tag(2) boolean up, @Tag(3) int replicas, @Tag(4) int leaders) {}

  /** A shard and the state of its group. */
  public record Shard(@Tag(1) int id, @Tag(2) SlotRange slots, @Tag(3) Group group) {}

  /** A Raft group, by node ids. Replicas that are down or behind are {@code lagging}. */
  public record Group(
      @Tag(1) int leader, @Tag(2) List<Integer> replicas, @Tag(3) List<Integer> lagging) {
    public boolean healthy() {
      return leader != 0 && lagging.isEmpty();
    }
  }
}
