package dev.cairn.pd.view;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.key.SlotRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The map, with what the nodes that are up say of their replicas. Immutable. */
public final class ClusterView {
  private final ClusterMap map;
  private final Map<Integer, NodeReport> reports = new HashMap<>();

  private final Map<Integer, GroupView> groups = new LinkedHashMap<>();

  private ClusterView(ClusterMap map, Map<Integer, NodeReport> reports) {
    this.map = map;
    for (NodeInfo node : map.presentNodes()) {

      NodeReport report = reports.get(node.id());
      if (report != null) {
        this.reports.put(node.id(), report);
      }
    }
    Map<Integer, Operation> operations =
        map.operations().stream().collect(toMap(Operation::group, operation -> operation));
    add(ClusterMap.DRIVER_GROUP, map.drivers(), null, operations);
    map.shards().forEach(shard -> add(shard.id(), shard.members(), extent(shard), operations));
  }

  /**
   * A view from the reports of the nodes that are up, by node id. Its map has their news of shards.
   */
  public static ClusterView withNews(ClusterMap map, Map<Integer, NodeReport> reports) {
    List<ShardInfo> told = new ArrayList<>();
    for (NodeInfo node : map.presentNodes()) {
      NodeReport report = reports.get(node.id());
      if (report != null) {
        report.store().shards().forEach(held -> told.add(held.info()));
      }
    }
    return new ClusterView(map.withNewsOf(told), reports);
  }

  public ClusterMap map() {
    return map;
  }

  /** The placement driver's group, and then the shards in slot order. */
  public Collection<GroupView> groups() {
    return groups.values();
  }

  public Optional<GroupView> group(int id) {
    return Optional.ofNullable(groups.get(id));
  }

  /** Node ids by shard id, for the shards that have a leader. */
  public Map<Integer, Integer> leaders() {
    return groups().stream()
        .filter(group -> group.extent() != null && group.leader() != 0)
        .collect(toMap(GroupView::id, GroupView::leader));
  }

  public boolean isUp(int node) {
    return reports.containsKey(node);
  }

  /** Whether a node is not expected back. */
  public boolean isLost(NodeInfo node) {
    return node.state() == NodeInfo.State.REMOVED || (node.givenUp() && !isUp(node.id()));
  }

  /** The highest feature level that a node supports, or 0 if it is down. */
  public int level(int node) {
    return Optional.ofNullable(reports.get(node)).map(NodeReport::level).orElse(0);
  }

  public Optional<StoreReport> store(int node) {
    return Optional.ofNullable(reports.get(node)).map(NodeReport::store);
  }

  /** The report of the member that the map has on a node, and not of an earlier replica there. */
  public Optional<ReplicaReport> replica(int group, Members members, int node) {
    NodeReport report = reports.get(node);
    for (ReplicaReport replica : report == null ? List.<ReplicaReport>of() : report.replicas()) {
      if (replica.group() == group && members.on(node).filter(replica.id()::equals).isPresent()) {
        return Optional.of(replica);
      }
    }
    return Optional.empty();
  }

  public Optional<StoreReport.Held> held(int shard, int node) {
    NodeReport report = reports.get(node);
    for (StoreReport.Held held :
        report == null ? List.<StoreReport.Held>of() : report.store().shards()) {
      if (held.info().id() == shard) {
        return Optional.of(held);
      }
    }
    return Optional.empty();
  }

  /** The replicas of a shard that are up and have data, the one that has got furthest first. */
  public List<ReplicaReport> survivors(GroupView shard) {
    return Stream.concat(shard.members().nodes().stream(), Stream.of(shard.members().joining()))
        .filter(node -> held(shard.id(), node).filter(held -> !held.blank()).isPresent())
        .flatMap(node -> replica(shard.id(), shard.members(), node).stream())
        .sorted(comparingLong(ReplicaReport::lastIndex).reversed())
        .toList();
  }

  /** By the smallest replica, as the others differ from it by what compaction has yet to drop. */
  private GroupView.Extent extent(ShardInfo shard) {
    SlotRange slots = shard.slots();
    StoreReport.Held smallest = null;
    long load = 0;
    for (ReplicaId voter : shard.members().voters()) {
      StoreReport.Held held = held(shard.id(), voter.node()).orElse(null);
      load = Math.max(load, held == null ? 0 : held.load());
      if (held != null
          && !held.blank()
          && held.info().slots().equals(slots)
          && (smallest == null || held.bytes() < smallest.bytes())) {
        smallest = held;
      }
    }
    return smallest == null
        ? new GroupView.Extent(slots, 0, slots.middle(), load)
        : new GroupView.Extent(slots, smallest.bytes(), smallest.middleSlot(), load);
  }

  private void add(
      int id,
      Members members,
      GroupView.@Nullable Extent extent,
      Map<Integer, Operation> operations) {
    List<ReplicaReport> heard = new ArrayList<>();
    members.voters().forEach(voter -> replica(id, members, voter.node()).ifPresent(heard::add));
    replica(id, members, members.joining()).ifPresent(heard::add);
    ReplicaReport leader = null;
    for (ReplicaReport report : heard) {
      if (report.leading() && (leader == null || report.term() > leader.term())) {
        leader = report;
      }
    }
    long term = leader == null ? -1 : leader.term();
    List<Integer> lagging = new ArrayList<>(members.nodes());
    for (ReplicaReport report : heard) {
      if (report.caughtUp() && report.term() == term) {
        lagging.remove(Integer.valueOf(report.id().node()));
      }
    }
    Operation operation = operations.get(id);
    boolean idle =
        leader != null
            && leader.epoch() == members.epoch()
            && !members.isChanging()
            && operation == null;
    groups.put(
        id,
        new GroupView(
            id,
            members,
            leader == null ? 0 : leader.id().node(),
            term,
            lagging,
            operation,
            idle,
            extent));
  }
}
