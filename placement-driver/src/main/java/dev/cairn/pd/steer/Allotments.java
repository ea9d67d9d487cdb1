package dev.cairn.pd.steer;

import static java.util.Comparator.comparingDouble;

import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.GroupView;
import dev.cairn.protocol.cluster.Allotment;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.StoreReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Divides the limits that hold for a namespace as a whole among the nodes, by what they report. */
final class Allotments {

  private final Map<Integer, Map<Integer, Allotment.Rates>> ratesByNode = new HashMap<>();
  private final Map<Integer, Map<Integer, Long>> usageByShard = new HashMap<>();
  private final Map<Integer, Long> totalUsage = new HashMap<>();

  private Allotments() {}

  static Allotments of(ClusterView view) {
    Allotments all = new Allotments();
    for (GroupView shard : view.groups()) {
      int witness =
          shard.leader() != 0
              ? shard.leader()
              : shard.members().nodes().stream().filter(view::isUp).findFirst().orElse(0);
      view.held(shard.id(), witness)
          .ifPresent(held -> {
            all.usageByShard.put(shard.id(), held.usage());
            held.usage()
                .forEach((generation, bytes) -> all.totalUsage.merge(generation, bytes, Long::sum));
          });
    }
    List<Integer> leaders = view.leaders().values().stream().distinct().toList();
    view.map().tenants().byId().values().stream()
        .filter(NamespaceInfo::isRateLimited)
        .forEach(tenant -> all.divide(tenant.id(), leaders, view));
    return all;
  }

  /** For a node that holds these replicas. */
  Allotment forNode(int node, StoreReport store) {
    List<Allotment.Elsewhere> elsewhere = new ArrayList<>();
    for (StoreReport.Held held : store.shards()) {
      int shard = held.info().id();
      totalUsage.forEach((generation, total) ->
          elsewhere.add(
              new Allotment.Elsewhere(
                  shard,
                  generation,
                  total
                      - usageByShard
                          .getOrDefault(shard, held.usage())
                          .getOrDefault(generation, 0L))));
    }
    return new Allotment(ratesByNode.getOrDefault(node, Map.of()), elsewhere);
  }

  private void divide(int namespace, List<Integer> nodes, ClusterView view) {
    List<Allotment.Rates> demands =
        nodes.stream()
            .map(node ->
                view.store(node)
                    .orElseThrow()
                    .demands()
                    .getOrDefault(namespace, new Allotment.Rates(0, 0)))
            .toList();
    double[] ops = fairly(demands.stream().mapToDouble(Allotment.Rates::ops).toArray());
    double[] bytes = fairly(demands.stream().mapToDouble(Allotment.Rates::bytes).toArray());
    for (int i = 0; i < nodes.size(); i++) {
      ratesByNode
          .computeIfAbsent(nodes.get(i), _ -> new HashMap<>())
          .put(namespace, new Allotment.Rates(ops[i], bytes[i]));
    }
  }

  /**
   * Fractions that add up to 1. Those that ask for little get it, and the rest share what is left.
   * A twentieth is spread evenly first, so that a node which had no traffic can still take some.
   */
  static double[] fairly(double[] demands) {
    double[] parts = new double[demands.length];
    double left = 0.95;
    int waiting = demands.length;
    for (int i :
        IntStream.range(0, demands.length)
            .boxed()
            .sorted(comparingDouble(index -> demands[index]))
            .toList()) {
      parts[i] = Math.min(demands[i], left / waiting--);
      left -= parts[i];
    }
    double spare = (left + 0.05) / demands.length;
    return DoubleStream.of(parts).map(part -> part + spare).toArray();
  }
}
