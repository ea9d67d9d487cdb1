package dev.cairn.pd.plan;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Lays out a new cluster over its founders. */
public final class FirstPlacement {

  private static final int CORES_PER_SHARD = 4;
  private static final int MAX_SHARDS_PER_STORE = 4;

  private FirstPlacement() {}

  /**
   * Numbers the founders from 1, in the order given, and places every group.
   *
   * @throws IllegalArgumentException if these nodes cannot make a cluster
   */
  public static Roster of(String clusterId, List<Candidate> founders) {
    List<NodeInfo> nodes = new ArrayList<>();
    Map<Long, Integer> disks = new LinkedHashMap<>();
    for (Candidate founder : founders) {
      nodes.add(founder.as(nodes.size() + 1));
      disks.put(founder.disk(), nodes.size());
    }
    List<NodeInfo> stores = having(NodeInfo.Role.STORE, nodes);
    Map<ClusterSetting, Long> settings = settings(founders);
    Map<Integer, Integer> load = new HashMap<>();
    int count = shardCount(founders);
    List<ShardInfo> shards = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      SlotRange slots = new SlotRange(i * Slots.COUNT / count, (i + 1) * Slots.COUNT / count - 1);
      shards.add(
          new ShardInfo(i + 1, slots, place(stores, ClusterSetting.REPLICAS.in(settings), load)));
    }
    Members drivers =
        place(
            having(NodeInfo.Role.PD, nodes),
            ClusterSetting.PD_REPLICAS.in(settings),
            new HashMap<>());
    return new Roster(
        ClusterMap.founding(
            clusterId,
            nodes,
            drivers,
            shards,
            settings,
            founders.stream().mapToInt(Candidate::level).min().orElseThrow()),
        disks,
        nodes.size());
  }

  private static List<NodeInfo> having(NodeInfo.Role role, List<NodeInfo> nodes) {
    List<NodeInfo> able = nodes.stream().filter(node -> node.roles().contains(role)).toList();
    if (able.isEmpty()) {
      throw new IllegalArgumentException(
          "no founding node has the role "
              + role.name().toLowerCase(Locale.ROOT)
              + "; check --roles");
    }
    return able;
  }

  private static Map<ClusterSetting, Long> settings(List<Candidate> founders) {
    List<Map<ClusterSetting, Long>> asked =
        founders.stream()
            .map(Candidate::settings)
            .filter(settings -> !settings.isEmpty())
            .distinct()
            .toList();
    if (asked.size() > 1) {
      throw new IllegalArgumentException("the founding nodes disagree on --set");
    }
    return asked.isEmpty() ? Map.of() : asked.get(0);
  }

  private static int shardCount(List<Candidate> founders) {
    List<Integer> asked =
        founders.stream()
            .map(Candidate::shards)
            .filter(shards -> shards > 0)
            .distinct()
            .sorted()
            .toList();
    if (asked.size() > 1) {
      throw new IllegalArgumentException("the founding nodes disagree on --shards: " + asked);
    }
    return !asked.isEmpty()
        ? asked.get(0)
        : founders.stream()
            .filter(founder -> founder.roles().contains(NodeInfo.Role.STORE))
            .mapToInt(store ->
                Math.max(1, Math.min(store.cores() / CORES_PER_SHARD, MAX_SHARDS_PER_STORE)))
            .sum();
  }

  /** Picks one group's nodes: in as many zones as can be, and then the least loaded. */
  private static Members place(List<NodeInfo> able, long replicas, Map<Integer, Integer> load) {
    List<NodeInfo> chosen = new ArrayList<>();
    while (chosen.size() < Math.min(replicas, able.size())) {
      NodeInfo best =
          able.stream()
              .filter(node -> !chosen.contains(node))
              .min(
                  Comparator.<NodeInfo>comparingLong(node ->
                          chosen.stream().filter(other -> other.zone().equals(node.zone())).count())
                      .thenComparingInt(node -> load.getOrDefault(node.id(), 0)))
              .orElseThrow();
      chosen.add(best);
      load.merge(best.id(), 1, Integer::sum);
    }
    return Members.founding(1, chosen.stream().map(NodeInfo::id).toList());
  }
}
