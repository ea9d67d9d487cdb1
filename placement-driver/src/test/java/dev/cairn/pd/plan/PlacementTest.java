package dev.cairn.pd.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.net.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final Set<NodeInfo.Role> BOTH = Set.of(NodeInfo.Role.values());

  @Property(seed = "1", tries = 200)
  void everySlotHasOneShardAndReplicasAreEven(
      @ForAll @IntRange(min = 1, max = 9) int nodes,
      @ForAll @IntRange(min = 0, max = 40) int shards) {
    ClusterMap map = place(nodes, node -> candidate(node, "", BOTH, 8, shards));

    assertThat(map.shards()).hasSize(shards == 0 ? 2 * nodes : shards);
    int nextSlot = 0;
    for (ShardInfo shard : map.shards()) {
      assertThat(shard.slots().first()).isEqualTo(nextSlot);
      assertThat(shard.nodes()).doesNotHaveDuplicates().hasSize(Math.min(3, nodes));
      nextSlot = shard.slots().last() + 1;
    }
    assertThat(nextSlot).isEqualTo(Slots.COUNT);
    IntSummaryStatistics held =
        new ClusterView(map, Map.of())
            .status().nodes().stream().mapToInt(ClusterStatus.Node::replicas).summaryStatistics();
    assertThat(held.getMax() - held.getMin()).isLessThanOrEqualTo(1);
  }

  @Test
  void noGroupHasTwoReplicasInAZoneIfThatCanBeAvoided() {
    ClusterMap map = place(6, node -> candidate(node, "zone" + node / 2, BOTH, 2, 0));
    assertThat(map.shards())
        .hasSize(6)
        .allSatisfy(
            shard ->
                assertThat(shard.nodes())
                    .map(node -> map.node(node).orElseThrow().zone())
                    .doesNotHaveDuplicates());
  }

  @Test
  void rolesDecideWhatANodeHolds() {
    ClusterMap map =
        place(
            4,
            node ->
                candidate(
                    node, "", Set.of(node == 0 ? NodeInfo.Role.PD : NodeInfo.Role.STORE), 2, 0));
    assertThat(map.drivers()).map(ReplicaId::node).containsExactly(1);
    assertThat(map.shards())
        .hasSize(3)
        .allSatisfy(shard -> assertThat(shard.nodes()).containsExactly(2, 3, 4));
  }

  @Test
  void refusesFoundersThatCannotMakeACluster() {
    assertThatThrownBy(
            () -> place(2, node -> candidate(node, "", Set.of(NodeInfo.Role.STORE), 2, 0)))
        .hasMessageContaining("role pd");
    assertThatThrownBy(() -> place(2, node -> candidate(node, "", BOTH, 2, node + 1)))
        .hasMessageContaining("--shards");
  }

  @Property(seed = "2", tries = 200)
  void leadersEndUpEvenAndStayThere(
      @ForAll @Size(min = 1, max = 20) List<@IntRange(min = 1, max = 3) Integer> first) {
    ClusterMap map = place(3, node -> candidate(node, "", BOTH, 2, first.size()));
    List<Integer> leaders = new ArrayList<>(first);
    for (int round = 0; round < 3; round++) {
      LeaderBalance.plan(view(map, leaders, 1, 2, 3).shards())
          .forEach(transfer -> leaders.set(transfer.shard() - 1, transfer.to()));
    }

    ClusterStatus status = view(map, leaders, 1, 2, 3).status();
    assertThat(status.balanced()).isTrue();
    assertThat(status.nodes())
        .allSatisfy(
            node -> assertThat(node.leaders()).isBetween(first.size() / 3, (first.size() + 2) / 3));
  }

  @Test
  void aNodeThatIsDownIsGivenNothingAndMakesTheClusterUnhealthy() {
    ClusterView view =
        view(place(3, node -> candidate(node, "", BOTH, 2, 0)), List.of(1, 1, 1), 1, 2);
    assertThat(LeaderBalance.plan(view.shards()))
        .containsExactly(new LeaderBalance.Transfer(1, 1, 2));
    assertThat(view.status().healthy()).isFalse();
    assertThat(view.status().placementDriver().lagging()).containsExactly(3);
  }

  private static ClusterView view(ClusterMap map, List<Integer> shardLeaders, int... up) {
    Map<Integer, List<ReplicaReport>> reports = new HashMap<>();
    for (int node : up) {
      reports.put(
          node,
          IntStream.rangeClosed(0, shardLeaders.size())
              .mapToObj(
                  group -> {
                    int leader =
                        group == ClusterView.DRIVER_GROUP ? 1 : shardLeaders.get(group - 1);
                    return new ReplicaReport(group, 1, leader, leader == node, true);
                  })
              .toList());
    }
    return new ClusterView(map, reports);
  }

  private static ClusterMap place(int nodes, IntFunction<Candidate> candidate) {
    return FirstPlacement.of("id", IntStream.range(0, nodes).mapToObj(candidate).toList()).map();
  }

  private static Candidate candidate(
      int node, String zone, Set<NodeInfo.Role> roles, int cores, int shards) {
    return new Candidate(node, new Address("127.0.0.1", 7400 + node), zone, roles, cores, shards);
  }
}
