package dev.cairn.chaos.nemesis;

import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Placement;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.key.Slots;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** Joins, drains, moves and splits, each with an ambush. The testbed has one process to spare. */
final class Reshaper {
  /** About how many of each a run of 90 s brings, so that the next seed goes on from there. */
  private static final int MOVES_PER_SEED = 3;

  private final Testbed bed;
  private final Placement placement;
  private long moves;
  private long splits;
  private int draining = Testbed.NOBODY;

  Reshaper(Testbed bed, long seed) {
    this.bed = bed;
    this.placement = bed.client().admin().placement();
    this.moves = MOVES_PER_SEED * seed;
    this.splits = seed;
  }

  String join(Strike strike) {
    if (bed.vacant() == Testbed.NOBODY && draining == Testbed.NOBODY) {
      startDrain(strike.victim());
    }
    finishDrain();
    int node = bed.vacant();
    return "node " + node + "; " + onMove(() -> bed.admit(node));
  }

  String drain(Strike strike) {
    int node =
        strike.victim() == draining
            ? strike.order().stream().filter(other -> other != draining).findFirst().orElseThrow()
            : strike.victim();
    fill();
    return "node " + node + "; " + onMove(() -> startDrain(node));
  }

  String move(RandomGenerator random) {
    fill();
    ClusterStatus status =
        awaitCurrent("nothing was moving", seen -> seen.healthy() && seen.operations().isEmpty());
    int index = random.nextInt(status.shards().size() + 1);
    int group = index == 0 ? ClusterMap.DRIVER_GROUP : status.shards().get(index - 1).id();
    int turn = random.nextInt(status.group(group).orElseThrow().replicas().size());
    return ClusterMap.nameOf(group)
        + "; "
        + onMove(() -> awaitCurrent("a move was agreed", seen -> tryMove(group, turn, seen)));
  }

  /** Goes by the latest status, as the planner may have moved the group since it was picked. */
  private boolean tryMove(int group, int turn, ClusterStatus seen) {
    List<Integer> holders = seen.group(group).orElseThrow().replicas();
    Optional<Integer> free =
        seen.nodes().stream()
            .map(node -> node.info().id())
            .filter(id -> !holders.contains(id))
            .findFirst();
    free.ifPresent(to -> placement.move(group, holders.get(turn % holders.size()), to));
    return free.isPresent();
  }

  String split(RandomGenerator random) {
    int slot = random.nextInt(Slots.COUNT);
    return "at slot "
        + slot
        + "; "
        + Ambush.ON_SPLITS
            .get(Math.floorMod(splits++, Ambush.ON_SPLITS.size()))
            .spring(bed, true, () -> insist(() -> placement.splitAt(slot)));
  }

  private String onMove(Runnable start) {
    return Ambush.ON_MOVES
        .get(Math.floorMod(moves++, Ambush.ON_MOVES.size()))
        .spring(bed, false, start);
  }

  /** Has every process be an active node, so that each group has one to move to. */
  private void fill() {
    if (draining != Testbed.NOBODY) {
      placement.resume(bed.idOf(draining));
      draining = Testbed.NOBODY;
    } else if (bed.vacant() != Testbed.NOBODY) {
      bed.admit(bed.vacant());
    }
    awaitAll();
  }

  private void startDrain(int node) {
    awaitAll();
    insist(() -> placement.drain(bed.idOf(node)));
    draining = node;
  }

  /** The placement driver may hear of a node a moment after the harness does. */
  private void insist(Runnable directive) {
    awaitCurrent(
        "the placement driver agreed",
        _ -> {
          directive.run();
          return true;
        });
  }

  /** Passes over a status that did not come from the placement driver itself. */
  private ClusterStatus awaitCurrent(String what, Predicate<ClusterStatus> reached) {
    return bed.await(what, seen -> seen.current() && reached.test(seen));
  }

  private void awaitAll() {
    bed.await(
        "all nodes were up",
        status ->
            status.nodes().size() == bed.nodes().size()
                && status.nodes().stream().allMatch(ClusterStatus.Node::up));
  }

  private void finishDrain() {
    if (draining != Testbed.NOBODY) {
      int id = bed.idOf(draining);
      awaitCurrent(
          "node " + draining + " was drained",
          status -> status.node(id).map(ClusterStatus.Node::empty).orElse(true));
      bed.dismiss(draining, () -> insist(() -> placement.remove(id)));
      draining = Testbed.NOBODY;
    }
  }
}
