package dev.cairn.client;

import static java.util.Comparator.comparingInt;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.View;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The lanes to one namespace, one for each shard, which are cut afresh as shards split. To the
 * shards they are a client of their own, so a namespace at its limit holds up no other. Owned by
 * the I/O thread.
 */
final class Lanes {
  final AtomicReference<@Nullable Conduit> forLocks = new AtomicReference<>();
  final AtomicReference<@Nullable Conduit> toLocalCopy = new AtomicReference<>();
  final Dispatch dispatch;
  final int namespace;
  final @Nullable View view;
  final Revalidator revalidator;
  final long clientId = new SecureRandom().nextLong();

  /** How many of its operations are to go to another unit. */
  int withdrawn;

  /** In slot order. */
  private final List<Lane> lanes = new ArrayList<>();

  private int[] firstSlots = {};

  Lanes(Dispatch dispatch, int namespace, @Nullable View view) {
    this.view = view;
    this.dispatch = dispatch;
    this.namespace = namespace;
    this.revalidator = new Revalidator(this);
    Routes routes = dispatch.cluster.routes();
    open(
        routes.map().shards(),
        shard -> routes.leaders().getOrDefault(shard.id(), shard.nodes().get(0)),
        routes.timeMillis());
  }

  /** Takes an operation that a copy may answer. */
  void queueOrCopy(Operation operation) {
    if (revalidator.covers(operation.command)) {
      revalidator.add(operation);
    } else {
      queue(operation);
    }
  }

  void queue(Operation operation) {
    int found = Arrays.binarySearch(firstSlots, operation.slot);
    Lane lane = lanes.get(found >= 0 ? found : -found - 2);
    lane.add(operation);
    dispatch.sendLater(lane);
  }

  /** Hands back those in a lane's queue that are to go to another unit. */
  void takeWithdrawn(Deque<Operation> queue) {
    if (withdrawn > 0) {
      List<Operation> taken = new ArrayList<>();
      queue.removeIf(operation ->
          operation.withdrawn
              && (!operation.ambiguous || operation.forsaken)
              && taken.add(operation));
      for (Operation operation : taken) {
        if (operation.ambiguous) {
          dispatch.fail(
              operation,
              new CallException(Fault.UNKNOWN, "its unit has lost the key's slot by force"));
        } else {
          dispatch.resolve(operation, new Result.Refused(Refusal.NOT_HOME));
        }
      }
    }
  }

  void abandon() {
    lanes.forEach(Lane::abandon);
  }

  /**
   * Gives slots that a shard has split off lanes of their own, and deals out the operations that
   * waited in its lane, in their order. Both halves inherit the shard's memory of earlier attempts.
   */
  void divide(
      ClusterMap map, SlotRange splitOff, int leader, long timeMillis, List<Operation> waiting) {
    open(
        map.shards().stream().filter(shard -> shard.slots().overlaps(splitOff)).toList(),
        _ -> leader,
        timeMillis);
    waiting.forEach(this::queue);
    dispatch.sendSoon();
  }

  private void open(List<ShardInfo> shards, ToIntFunction<ShardInfo> leader, long timeMillis) {
    shards.forEach(shard -> lanes.add(new Lane(this, shard, leader.applyAsInt(shard), timeMillis)));
    lanes.sort(comparingInt(Lane::firstSlot));
    firstSlots = lanes.stream().mapToInt(Lane::firstSlot).toArray();
  }
}
