package dev.cairn.pd.steer;

import dev.cairn.pd.plan.Planner;
import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.GroupView;
import dev.cairn.pd.view.Stage;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Follows operations to their end, and gives up or rolls back those that stall. */
final class Supervision {
  private static final long TRANSFER_MILLIS = 3_000;

  /** For a split, or for a move to begin. One that happens later after all does no harm. */
  private static final long START_MILLIS = 20_000;

  /** For a move's next sign of progress, beyond as long again as it has taken so far. */
  private static final long STALL_MILLIS = 60_000;

  private static final long TARGET_SILENCE_MILLIS = 10_000;

  /** How long a failed target is shunned, and an operator's choice is left alone. */
  private static final long RESPITE_MILLIS = 20_000;

  private record Key(int group, Operation.Action action) {}

  /** The furthest that an operation has been seen to get, and when. */
  private record Progress(long startMillis, long atMillis, Stage stage, long bytes) {}

  private final Map<Integer, Long> shunnedUntil = new HashMap<>();
  private final Map<Integer, Long> pinnedUntil = new HashMap<>();
  private Map<Key, Progress> progress = new HashMap<>();

  void pin(int group, long nowMillis) {
    pinnedUntil.put(group, nowMillis + RESPITE_MILLIS);
  }

  Planner.Memory memory(long nowMillis) {
    shunnedUntil.values().removeIf(until -> until <= nowMillis);
    pinnedUntil.values().removeIf(until -> until <= nowMillis);
    return new Planner.Memory(Set.copyOf(shunnedUntil.keySet()), Set.copyOf(pinnedUntil.keySet()));
  }

  /** The operations that go on, given how long each node has been silent. */
  List<Operation> review(ClusterView view, IntToLongFunction silenceMillis, long nowMillis) {
    Map<Key, Progress> before = progress;
    progress = new HashMap<>();
    List<Operation> kept = new ArrayList<>();
    for (Operation operation : view.map().operations()) {
      Key key = new Key(operation.group(), operation.action());
      Stage stage = Stage.of(operation, view);
      Progress now = advance(before.get(key), stage, Stage.copiedBytes(operation, view), nowMillis);
      pinnedUntil.computeIfPresent(operation.group(), (_, _) -> nowMillis + RESPITE_MILLIS);
      if (stage == Stage.DONE
          || (stage == Stage.STARTING
              && nowMillis - now.startMillis >= patience(operation.action()))) {
        if (operation.action() instanceof Operation.Transfer transfer
            && view.group(operation.group()).orElseThrow().leader() != transfer.to()) {
          shunnedUntil.put(transfer.to(), nowMillis + RESPITE_MILLIS);
        }
      } else {
        progress.put(key, now);
        kept.add(
            stage == Stage.STARTING || stage == Stage.ROLLING_BACK
                ? operation
                : cancelIfStuck(operation, now, view.map(), silenceMillis, nowMillis));
      }
    }
    for (GroupView group : view.groups()) {
      Members members = group.members();
      if (members.isChanging() && group.operation() == null) {
        kept.add(
            Operation.of(
                group.id(),
                new Operation.Move(members.epoch() - 1, members.leaving(), members.joining()),
                "it was found under way"));
      }
    }
    return kept;
  }

  private Operation cancelIfStuck(
      Operation move,
      Progress seen,
      ClusterMap map,
      IntToLongFunction silenceMillis,
      long nowMillis) {
    int to = ((Operation.Move) move.action()).to();
    if (map.node(to).filter(node -> node.state() != NodeInfo.State.ACTIVE).isPresent()) {
      return move.cancel("node " + to + " is being taken out");
    } else if (to != 0 && silenceMillis.applyAsLong(to) >= TARGET_SILENCE_MILLIS) {
      return move.cancel("node " + to + " is down");
    } else if (nowMillis - seen.atMillis >= STALL_MILLIS + seen.atMillis - seen.startMillis) {
      shunnedUntil.put(to, nowMillis + RESPITE_MILLIS);
      return move.cancel("it has stalled");
    }
    return move;
  }

  private static Progress advance(
      @Nullable Progress last, Stage stage, long bytes, long nowMillis) {
    if (last == null) {
      return new Progress(nowMillis, nowMillis, stage, bytes);
    }
    boolean further =
        stage.compareTo(last.stage) > 0
            || (stage == Stage.COPYING && last.stage == stage && bytes > last.bytes);
    return further ? new Progress(last.startMillis, nowMillis, stage, bytes) : last;
  }

  private static long patience(Operation.Action action) {
    if (action instanceof Operation.Rebuild) {
      return Long.MAX_VALUE; // A second one could found a twin.
    }
    return action instanceof Operation.Transfer ? TRANSFER_MILLIS : START_MILLIS;
  }
}
