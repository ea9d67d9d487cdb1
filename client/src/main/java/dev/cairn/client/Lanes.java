package dev.cairn.client;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A client's lanes, one for each shard, which are cut afresh as shards split. Owned by the I/O
 * thread.
 */
final class Lanes {
  final Cluster cluster;
  final long clientId = new SecureRandom().nextLong();
  final Consumer<Request<?>> onResolved;

  /** Whether {@link #send} is about to be called anyway, with more to send. */
  final BooleanSupplier sendFollows;

  private final List<Lane> lanes = new ArrayList<>();
  private final Lane[] bySlot = new Lane[Slots.COUNT];

  Lanes(Cluster cluster, Consumer<Request<?>> onResolved, BooleanSupplier sendFollows) {
    this.cluster = cluster;
    this.onResolved = onResolved;
    this.sendFollows = sendFollows;
    Routes routes = cluster.routes();
    for (ShardInfo shard : routes.map().shards()) {
      open(
          shard,
          routes.leaders().getOrDefault(shard.id(), shard.nodes().get(0)),
          routes.timeMillis());
    }
  }

  void add(Operation operation) {
    bySlot[operation.command.slot()].add(operation);
  }

  void send() {
    for (int i = 0; i < lanes.size(); i++) { // Sending may open further lanes.
      lanes.get(i).send();
    }
  }

  /**
   * Gives slots that a shard has split off lanes of their own, and deals out the operations that
   * waited in its lane, in their order. Both halves inherit the shard's memory of earlier attempts.
   */
  void divide(
      ClusterMap map, SlotRange splitOff, int leader, long timeMillis, List<Operation> waiting) {
    List<Lane> opened =
        map.shards().stream()
            .filter(shard -> shard.slots().overlaps(splitOff))
            .map(shard -> open(shard, leader, timeMillis))
            .toList();
    waiting.forEach(this::add);
    opened.forEach(Lane::send);
  }

  private Lane open(ShardInfo shard, int leader, long timeMillis) {
    Lane lane = new Lane(this, shard, leader, timeMillis);
    lanes.add(lane);
    Arrays.fill(bySlot, shard.slots().first(), shard.slots().last() + 1, lane);
    return lane;
  }
}
