package dev.cairn.pd.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.StoreReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A view as users are shown it. */
public record Summary(ClusterView view) {

  /**
   * The status, given whether the map is current, and a way to tell whether the planner has
   * anything left to do.
   */
  public ClusterStatus status(boolean current, BooleanSupplier settled) {
    ClusterMap map = view.map();
    Map<Integer, List<GroupView>> held = new HashMap<>();
    for (GroupView group : view.groups()) {
      group
          .members()
          .nodes()
          .forEach(node -> held.computeIfAbsent(node, _ -> new ArrayList<>()).add(group));
    }
    List<ClusterStatus.Node> nodes =
        map.presentNodes().stream()
            .map(node -> node(node, held.getOrDefault(node.id(), List.of())))
            .toList();
    Map<NodeInfo.Role, Long> everHad =
        map.nodes().stream()
            .flatMap(node -> node.roles().stream())
            .collect(groupingBy(role -> role, counting()));
    boolean healthy =
        view.groups().stream()
            .allMatch(group ->
                group(group).healthy()
                    && group.members().voters().size()
                        >= Math.min(
                            map.get(group.count()), everHad.getOrDefault(group.role(), 0L)));
    boolean tidy =
        view.groups().stream().allMatch(GroupView::idle)
            && nodes.stream()
                .allMatch(node ->
                    node.info().state() == NodeInfo.State.DRAINING
                        ? node.empty()
                        : leftovers(node.info().id(), node.replicas()) == 0);
    return new ClusterStatus(
        map.clusterId(),
        healthy,
        healthy && current && tidy && settled.getAsBoolean(),
        nodes,
        view.groups().stream().filter(group -> group.extent() != null).map(this::shard).toList(),
        group(view.group(ClusterMap.DRIVER_GROUP).orElseThrow()),
        map.operations().stream().map(operation -> Stage.describe(operation, view)).toList(),
        current,
        map.level());
  }

  private ClusterStatus.Node node(NodeInfo node, List<GroupView> groups) {
    int id = node.id();
    List<GroupView> shards = groups.stream().filter(group -> group.extent() != null).toList();
    return new ClusterStatus.Node(
        node,
        view.isUp(id),
        shards.size(),
        (int) shards.stream().filter(shard -> shard.leader() == id).count(),
        view.store(id).stream()
            .flatMap(store -> store.shards().stream())
            .mapToLong(StoreReport.Held::bytes)
            .sum(),
        groups.isEmpty()
            && leftovers(id, 0) == 0
            && view.map().operations().stream()
                .noneMatch(operation ->
                    operation.action() instanceof Operation.Move move && move.to() == id),
        view.level(id));
  }

  /** The replicas that take up a node's disk beyond those that vote. */
  private int leftovers(int node, int voting) {
    return view.store(node)
        .map(store -> store.shards().size() - voting + store.discarding())
        .orElse(0);
  }

  private ClusterStatus.Shard shard(GroupView shard) {
    GroupView.Extent extent = requireNonNull(shard.extent());
    int freshest =
        view.survivors(shard).stream().findFirst().map(report -> report.id().node()).orElse(0);
    return new ClusterStatus.Shard(
        shard.id(), extent.slots(), group(shard), extent.bytes(), extent.middleSlot(), freshest);
  }

  private static ClusterStatus.Group group(GroupView group) {
    return new ClusterStatus.Group(group.leader(), group.members().nodes(), group.lagging());
  }
}
