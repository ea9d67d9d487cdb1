package dev.cairn.pd.plan;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.ReplicaId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The map, with what the nodes that are up say of their replicas.
 *
 * @param reports by node id
 */
public record ClusterView(ClusterMap map, Map<Integer, List<ReplicaReport>> reports) {
  /** The placement driver's own group. Shards are numbered from 1. */
  public static final int DRIVER_GROUP = 0;

  public List<ClusterStatus.Shard> shards() {
    return map.shards().stream()
        .map(
            shard ->
                new ClusterStatus.Shard(
                    shard.id(), shard.slots(), group(shard.id(), shard.replicas())))
        .toList();
  }

  /** Node ids by shard id, for the shards that have a leader. */
  public Map<Integer, Integer> leaders() {
    return shards().stream()
        .filter(shard -> shard.group().leader() != 0)
        .collect(toMap(ClusterStatus.Shard::id, shard -> shard.group().leader()));
  }

  public ClusterStatus status() {
    List<ClusterStatus.Shard> shards = shards();
    ClusterStatus.Group driver = group(DRIVER_GROUP, map.drivers());
    boolean healthy =
        isWhole(driver, NodeInfo.Role.PD)
            && shards.stream().allMatch(shard -> isWhole(shard.group(), NodeInfo.Role.STORE));
    List<ClusterStatus.Node> nodes = new ArrayList<>();
    for (NodeInfo node : map.nodes()) {
      List<ClusterStatus.Group> held =
          shards.stream()
              .map(ClusterStatus.Shard::group)
              .filter(group -> group.replicas().contains(node.id()))
              .toList();
      int led = (int) held.stream().filter(group -> group.leader() == node.id()).count();
      nodes.add(new ClusterStatus.Node(node, reports.containsKey(node.id()), held.size(), led));
    }
    boolean balanced = healthy && LeaderBalance.plan(shards).isEmpty();
    return new ClusterStatus(map.clusterId(), healthy, balanced, nodes, shards, driver);
  }

  private boolean isWhole(ClusterStatus.Group group, NodeInfo.Role role) {
    long able = map.nodes().stream().filter(node -> node.roles().contains(role)).count();
    return group.healthy() && group.replicas().size() >= Math.min(FirstPlacement.REPLICAS, able);
  }

  private ClusterStatus.Group group(int id, List<ReplicaId> members) {
    List<Integer> nodes = members.stream().map(ReplicaId::node).toList();
    Optional<ReplicaReport> leader =
        nodes.stream()
            .flatMap(node -> report(node, id).stream())
            .filter(ReplicaReport::leading)
            .max(comparingLong(ReplicaReport::term));
    long term = leader.map(ReplicaReport::term).orElse(-1L);
    List<Integer> lagging =
        nodes.stream()
            .filter(
                node ->
                    report(node, id)
                        .filter(report -> report.caughtUp() && report.term() == term)
                        .isEmpty())
            .toList();
    return new ClusterStatus.Group(leader.map(ReplicaReport::leader).orElse(0), nodes, lagging);
  }

  private Optional<ReplicaReport> report(int node, int group) {
    return reports.getOrDefault(node, List.of()).stream()
        .filter(report -> report.group() == group)
        .findAny();
  }
}
