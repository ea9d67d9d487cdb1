package dev.cairn.pd.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.Summary;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.net.Address;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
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
        new Summary(ClusterView.withNews(map, Map.of()))
            .status(true, () -> true).nodes().stream()
                .mapToInt(ClusterStatus.Node::replicas)
                .summaryStatistics();
    assertThat(held.getMax() - held.getMin()).isLessThanOrEqualTo(1);
  }

  @Test
  void noGroupHasTwoReplicasInAZoneIfThatCanBeAvoided() {
    ClusterMap map = place(6, node -> candidate(node, "zone" + node / 2, BOTH, 2, 0));
    assertThat(map.shards())
        .hasSize(6)
        .allSatisfy(shard ->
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
    assertThat(map.drivers().nodes()).containsExactly(1);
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

  private static ClusterMap place(int nodes, IntFunction<Candidate> candidate) {
    return FirstPlacement.of("id", IntStream.range(0, nodes).mapToObj(candidate).toList()).map();
  }

  private static Candidate candidate(
      int node, String zone, Set<NodeInfo.Role> roles, int cores, int shards) {
    return new Candidate(
        node,
        new Address("127.0.0.1", 7400 + node),
        zone,
        roles,
        cores,
        shards,
        Map.of(),
        0,
        Level.LATEST);
  }
}
