package dev.cairn.pd.view;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.cluster.Work;
import java.util.Locale;
import java.util.Optional;

/** How far an operation has got, judged from what is observed. So any leader can take it over. */
public enum Stage {
  STARTING,
  COPYING,
  CATCHING_UP,
  SWAPPING,
  ROLLING_BACK,
  DONE;

  public static Stage of(Operation operation, ClusterView view) {
    GroupView group = view.group(operation.group()).orElseThrow();
    int epoch = group.members().epoch();
    return switch (operation.action()) {
      case Operation.Move move when epoch == move.epoch() + 1 && group.members().isChanging() ->
          operation.cancelled() ? ROLLING_BACK : ofNewcomer(group, move.to(), view);
      case Operation.Move move -> until(epoch > move.epoch());
      case Operation.Split split -> until(epoch > split.epoch());
      case Operation.Transfer transfer -> until(group.term() > transfer.term());
      case Operation.Rebuild rebuild ->
          until(
              epoch >= rebuild.members().epoch()
                  || view.map().node(rebuild.node()).orElseThrow().state()
                      == NodeInfo.State.REMOVED);
    };
  }

  /** A running operation in words and figures. */
  public static Work describe(Operation operation, ClusterView view) {
    return describe(
        operation, view, of(operation, view).name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }

  /** An operation at a step, or with no step one that has not been started. */
  public static Work describe(Operation operation, ClusterView view, String step) {
    long totalBytes =
        target(operation) == 0 ? 0 : view.group(operation.group()).orElseThrow().bytes();

    return new Work(
        operation.group(),
        operation.describe(),
        operation.reason(),
        step,
        Math.min(copiedBytes(operation, view), totalBytes),
        totalBytes,
        target(operation));
  }

  public static long copiedBytes(Operation operation, ClusterView view) {
    return view.held(operation.group(), target(operation)).map(StoreReport.Held::bytes).orElse(0L);
  }

  private static int target(Operation operation) {
    return operation.action() instanceof Operation.Move move ? move.to() : 0;
  }

  private static Stage ofNewcomer(GroupView group, int node, ClusterView view) {
    Optional<ReplicaReport> report = view.replica(group.id(), group.members(), node);
    if (node != 0 && report.filter(replica -> replica.lastIndex() > 0).isEmpty()) {
      return COPYING;
    }
    return report.filter(replica -> !replica.caughtUp()).isPresent() ? CATCHING_UP : SWAPPING;
  }

  private static Stage until(boolean done) {
    return done ? DONE : STARTING;
  }
}
