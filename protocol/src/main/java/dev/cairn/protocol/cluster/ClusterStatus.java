package dev.cairn.protocol.cluster;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;
import java.util.Optional;

/**
 * The cluster as its nodes report it now. A leader of 0 means none.
 *
 * @param healthy every shard, and the placement driver, has a leader and all replicas caught up
 * @param balanced healthy, and nothing is left to plan
 * @param operations those under way
 * @param current whether the placement driver itself gave the map, so that no operation is missing
 * @param level its feature level
 */
public record ClusterStatus(
    @Tag(1) String clusterId,
    @Tag(2) boolean healthy,
    @Tag(3) boolean balanced,
    @Tag(4) List<Node> nodes,
    @Tag(5) List<Shard> shards,
    @Tag(6) Group placementDriver,
    @Tag(7) List<Work> operations,
    @Tag(8) boolean current,
    @Tag(9) int level) {

  public static final Method<Method.None, ClusterStatus> METHOD =
      Method.of(6, Method.None.class, ClusterStatus.class);

  /**
   * A node, with the numbers of shards that it holds and leads.
   *
   * @param bytes an estimate of what its shards take on its disk
   * @param empty whether it is in no group, and has deleted what it held or is down
   * @param level the highest feature level that it supports, or 0 if it is down
   */
  public record Node(
      @Tag(1) NodeInfo info,
      @Tag(2) boolean up,
      @Tag(3) int replicas,
      @Tag(4) int leaders,
      @Tag(5) long bytes,
      @Tag(6) boolean empty,
      @Tag(7) int level) {}

  /**
   * A shard and the state of its group.
   *
   * @param middleSlot where a split would halve it
   * @param freshest the node whose replica is up and has got furthest, or 0 if none has data
   */
  public record Shard(
      @Tag(1) int id,
      @Tag(2) SlotRange slots,
      @Tag(3) Group group,
      @Tag(4) long bytes,
      @Tag(5) int middleSlot,
      @Tag(6) int freshest) {}

  /** A Raft group, by node ids. Replicas that are down or behind are {@code lagging}. */
  public record Group(
      @Tag(1) int leader, @Tag(2) List<Integer> replicas, @Tag(3) List<Integer> lagging) {
    public boolean healthy() {
      return leader != 0 && lagging.isEmpty();
    }
  }

  public Optional<Node> node(int id) {
    return nodes.stream().filter(node -> node.info.id() == id).findFirst();
  }

  public Optional<Shard> shard(int id) {
    return shards.stream().filter(shard -> shard.id == id).findFirst();
  }

  /** A shard's group, or the placement driver's. */
  public Optional<Group> group(int id) {
    return id == ClusterMap.DRIVER_GROUP
        ? Optional.of(placementDriver)
        : shard(id).map(Shard::group);
  }

  public Shard shardAt(int slot) {
    return shards.stream().filter(shard -> shard.slots.contains(slot)).findFirst().orElseThrow();
  }
}
