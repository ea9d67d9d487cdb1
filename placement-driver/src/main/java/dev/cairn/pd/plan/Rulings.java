package dev.cairn.pd.plan;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.GroupView;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.StoreReport;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges an operator's directives against a view of the cluster. */
public record Rulings(ClusterView view) {
  private static final String REASON = "an operator asked for it";

  /** A directive that is not accepted. With no {@code kind} it may well be a little later. */
  public static final class Objection extends Exception {
    private final Directive.Ruling.@Nullable Kind kind;

    private Objection(Directive.Ruling.@Nullable Kind kind, String reason) {
      super(reason, null, false, false);
      this.kind = kind;
    }

    public Optional<Directive.Ruling> ruling() {
      return Optional.ofNullable(kind)
          .map(given -> new Directive.Ruling(given, requireNonNull(getMessage())));
    }
  }

  /** Accepts a directive, and gives the operation that it takes, if it takes one. */
  public Optional<Operation> accept(Directive directive) throws Objection {
    return switch (directive) {
      case Directive.SplitAt(int slot) -> split(group(view.map().shardAt(slot).id()), slot);
      case Directive.MoveReplica(int group, int from, int to) -> move(group(group), from, node(to));
      case Directive.TransferLeader(int group, int to) -> transfer(group(group), node(to).id());
      case Directive.Recover(int shard, int survivor) -> recover(group(shard), survivor);
      case Directive.SetState(int node, NodeInfo.State state) -> {
        checkState(node, state);
        yield Optional.empty();
      }
      case Directive.Upgrade(int level) -> {
        checkSupport(level);
        yield Optional.empty();
      }
      case Directive.Configure _ -> Optional.empty();
    };
  }

  private void checkSupport(int level) throws Objection {
    for (NodeInfo node :
        level > view.map().level() ? view.map().presentNodes() : List.<NodeInfo>of()) {
      refuseIf(!view.isUp(node.id()), "node " + node.id() + " is down; start it, or remove it");
      refuseIf(
          view.level(node.id()) < level,
          "node "
              + node.id()
              + " supports only level "
              + view.level(node.id())
              + "; run a newer version of Cairn there");
    }
  }

  private void checkState(int id, NodeInfo.State state) throws Objection {
    if (view.map().node(id).filter(known -> known.state() == state).isPresent()) {
      return;
    }
    node(id);
    if (state == NodeInfo.State.REMOVED
        && !view.isUp(id)
        && view.map().operations().stream()
            .anyMatch(operation ->
                operation.action() instanceof Operation.Rebuild rebuild && rebuild.node() == id)) {
      return; // The survivor has died too, and only its removal makes way for another attempt.
    }
    for (GroupView group : view.groups()) {
      if (state == NodeInfo.State.DRAINING && group.members().on(id).isPresent()) {
        checkSuccessors(group, id);
      } else if (state == NodeInfo.State.REMOVED) {
        checkMajorityWithout(group, id);
      }
    }
  }

  private void checkSuccessors(GroupView group, int id) throws Objection {
    long needed = Math.min(group.members().voters().size(), view.map().get(group.count()));
    long left =
        view.map().nodes().stream()
            .filter(node ->
                node.id() != id
                    && node.state() == NodeInfo.State.ACTIVE
                    && node.roles().contains(group.role()))
            .filter(node ->
                view.isUp(node.id())
                    || (!node.givenUp() && group.members().on(node.id()).isPresent()))
            .count();
    refuseIf(
        left < needed,
        "%s has %d replicas, and without node %d only %d nodes could hold one; add a node first, or lower the setting %s"
            .formatted(
                group.name(),
                needed,
                id,
                left,
                group.count().name().toLowerCase(Locale.ROOT).replace('_', '-')));
  }

  private void checkMajorityWithout(GroupView group, int id) throws Objection {
    List<Integer> voters = group.members().nodes();
    if (group.operation() != null
        && group.operation().action() instanceof Operation.Move move
        && (move.to() == id || (voters.contains(id) && view.isUp(id)))) {
      throw busy(group); // Its voters may not be those of the map.
    }
    long left = voters.stream().filter(voter -> voter != id && view.isUp(voter)).count();
    refuseIf(
        voters.contains(id) && 2 * left <= voters.size(),
        "without node %d, only %d of the %d replicas of %s would be up; %s"
            .formatted(
                id,
                left,
                voters.size(),
                group.name(),
                view.isUp(id) ? "drain the node first" : "bring a node back, or recover it"));
  }

  private Optional<Operation> split(GroupView shard, int slot) throws Objection {
    if (requireNonNull(shard.extent()).slots().first() == slot) {
      return Optional.empty();
    }
    for (int node : shard.members().nodes()) {
      refuseIf(
          view.store(node)
              .filter(store -> store.shards().size() >= Splits.MAX_REPLICAS_PER_NODE)
              .isPresent(),
          "node "
              + node
              + " is at its limit of "
              + Splits.MAX_REPLICAS_PER_NODE
              + " replicas; add nodes first");
    }
    return start(shard, new Operation.Split(shard.members().epoch(), slot, 0));
  }

  private Optional<Operation> move(GroupView group, int from, NodeInfo to) throws Objection {
    List<Integer> voters = group.members().nodes();
    var move = new Operation.Move(group.members().epoch(), from, to.id());
    if (group.operation() != null) {
      return start(group, move); // What follows cannot be judged until that has ended.
    } else if (voters.contains(to.id())
        && !voters.contains(from)
        && view.map().node(from).isPresent()) {
      return Optional.empty();
    }
    refuseIf(!voters.contains(from), "node " + from + " has no replica of " + group.name());
    refuseIf(
        voters.contains(to.id()), "node " + to.id() + " already has a replica of " + group.name());
    refuseIf(
        !to.roles().contains(group.role()),
        "the roles of node " + to.id() + " do not let it hold " + group.name());
    refuseIf(
        to.state() != NodeInfo.State.ACTIVE,
        "node " + to.id() + " is being drained; resume it first");
    refuseIf(!view.isUp(to.id()), "node " + to.id() + " is down");
    refuseIf(
        group.extent() != null && view.store(to.id()).orElseThrow().roomBytes() < group.bytes(),
        "node " + to.id() + " is short of disk space");
    return start(group, move);
  }

  private Optional<Operation> transfer(GroupView group, int to) throws Objection {
    var transfer = new Operation.Transfer(group.term(), to);
    if (group.operation() != null) {
      return start(group, transfer);
    }
    refuseIf(
        !group.members().nodes().contains(to), "node " + to + " has no replica of " + group.name());
    refuseIf(!view.isUp(to), "node " + to + " is down");
    if (group.leader() == to && group.idle()) {
      return Optional.empty();
    } else if (group.lagging().contains(to)) {
      throw new Objection(null, "node " + to + " is behind with " + group.name());
    }
    return start(group, transfer);
  }

  private Optional<Operation> recover(GroupView shard, int survivor) throws Objection {
    refuseIf(shard.extent() == null, "the placement driver is recovered offline");
    if (shard.operation() != null
        && shard.operation().action() instanceof Operation.Rebuild rebuild) {
      refuseIf(
          !view.isUp(rebuild.node()),
          shard.name()
              + " is being rebuilt on node "
              + rebuild.node()
              + ", which is down; start that node, or remove it");
      return Optional.empty();
    }
    List<Integer> survivors =
        view.survivors(shard).stream().map(report -> report.id().node()).toList();
    refuseIf(
        shard.leader() != 0
            || 2 * survivors.stream().filter(shard.members().nodes()::contains).count()
                > shard.members().voters().size(),
        shard.name() + " has not lost its majority");
    refuseIf(
        survivor == 0 ? !survivors.isEmpty() : !survivors.contains(survivor),
        "the replicas of " + shard.name() + " that are up have changed; try again");
    checkNoUnsplitCopyIsLost(shard, survivor);
    int node = survivor != 0 ? survivor : emptiestStore();
    return Optional.of(
        Operation.of(shard.id(), new Operation.Rebuild(shard.members().refoundedOn(node)), REASON));
  }

  /**
   * A replica that missed a split holds the halves too, and rebuilding either would delete the
   * other.
   */
  private void checkNoUnsplitCopyIsLost(GroupView shard, int survivor) throws Objection {
    for (NodeInfo node : view.map().nodes()) {
      for (StoreReport.Held held :
          view.store(node.id()).map(StoreReport::shards).orElse(List.of())) {
        boolean endangered =
            held.info().id() == shard.id()
                ? node.id() == survivor
                : survivor == 0
                    && held.info().slots().overlaps(requireNonNull(shard.extent()).slots());
        refuseIf(
            endangered
                && !held.blank()
                && view.groups().stream()
                    .anyMatch(half ->
                        half.id() != held.info().id()
                            && half.leader() == 0
                            && half.extent() != null
                            && half.extent().slots().overlaps(held.info().slots())),
            "node %d missed a split of shard %d, and has the last copy of both halves; keep them with 'cairn recover' on that node, or stop it while you recover the upper half as empty"
                .formatted(node.id(), held.info().id()));
      }
    }
  }

  private int emptiestStore() throws Objection {
    return view.map().nodes().stream()
        .filter(node ->
            view.isUp(node.id())
                && node.state() == NodeInfo.State.ACTIVE
                && node.roles().contains(NodeInfo.Role.STORE))
        .map(NodeInfo::id)
        .min(comparingInt(node -> view.store(node).orElseThrow().shards().size()))
        .orElseThrow(
            () -> new Objection(Directive.Ruling.Kind.REFUSED, "no store is up; start one"));
  }

  private static Optional<Operation> start(GroupView group, Operation.Action action)
      throws Objection {
    Operation wanted = Operation.of(group.id(), action, REASON);
    if (group.operation() != null
        && !group.operation().cancelled()
        && group.operation().describe().equals(wanted.describe())) {
      return Optional.empty();
    } else if (!group.idle()) {
      throw busy(group);
    }
    return Optional.of(wanted);
  }

  /** A status asks the replicas themselves, so it can show a new shard before a heartbeat has. */
  private GroupView group(int id) throws Objection {
    for (GroupView parent : view.groups()) {
      if (parent.operation() != null
          && parent.operation().action() instanceof Operation.Split split
          && split.child() == id) {
        throw busy(parent);
      }
    }
    return view.group(id)
        .orElseThrow(
            () -> new Objection(Directive.Ruling.Kind.NOT_FOUND, "there is no shard " + id));
  }

  private NodeInfo node(int id) throws Objection {
    return view.map()
        .node(id)
        .filter(node -> node.state() != NodeInfo.State.REMOVED)
        .orElseThrow(
            () -> new Objection(Directive.Ruling.Kind.NOT_FOUND, "there is no node " + id));
  }

  private static Objection busy(GroupView group) {
    Operation running = group.operation();
    return new Objection(
        null,
        running != null
            ? "it has yet to " + running.describe()
            : group.name() + " has no settled leader");
  }

  private static void refuseIf(boolean condition, String reason) throws Objection {
    if (condition) {
      throw new Objection(Directive.Ruling.Kind.REFUSED, reason);
    }
  }
}
