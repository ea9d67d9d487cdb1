package dev.cairn.pd.steer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.pd.records.Change;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.NodeInfo;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BalanceTest {
  private static final long SLOT_BYTES = 64 << 10;

  @Property(seed = "1", tries = 40)
  void aClusterGrowsAndShrinksWithLittleMoreThanTheLeastMovement(
      @ForAll long seed, @ForAll boolean oneByOne) throws Exception {
    Simulation cluster = new Simulation(seed, List.of(""), _ -> SLOT_BYTES);
    for (int nodes = 2; nodes <= 5; nodes++) {
      cluster.join("");
      if (oneByOne || nodes % 2 == 1) {
        settleThriftily(cluster, 5);
      }
    }
    cluster.direct(new Directive.SetState(1, NodeInfo.State.DRAINING));
    if (oneByOne) {
      settleThriftily(cluster, 5);
    }
    cluster.direct(new Directive.SetState(2, NodeInfo.State.DRAINING));
    settleThriftily(cluster, 5);
    cluster.join("");
    cluster.tick();
    cluster.direct(new Directive.SetState(3, NodeInfo.State.DRAINING));

    ClusterStatus status = cluster.settle();

    assertThat(status.placementDriver().replicas()).containsExactlyInAnyOrder(4, 5, 6);
    assertThat(status.nodes()).filteredOn(ClusterStatus.Node::empty).hasSize(3);
  }

  @Property(seed = "2", tries = 12)
  void nodesThatArriveOneAtATimeEachGetTheirShare(@ForAll long seed, @ForAll boolean zoned) {
    Simulation cluster = new Simulation(seed, zones(3, zoned), _ -> SLOT_BYTES);
    for (int nodes = 4; nodes <= 18; nodes++) {
      cluster.join(zoned ? "zone" + nodes % 3 : "");
      if (!zoned || nodes % 3 == 0) {
        settleThriftily(cluster, nodes);
      }
    }
  }

  @Property(seed = "3", tries = 25)
  void aClusterConvergesThroughJoinsDeathsAndFailingSteps(
      @ForAll long seed, @ForAll @IntRange(min = 2, max = 10) int nodesPerZone) {
    upheaval(seed, 3 * nodesPerZone);
  }

  @Test
  void soDoesOneOfAThousandNodes() {
    Simulation cluster = upheaval(4, 900);

    assertThat(cluster.map().presentNodes().size() - cluster.down.size())
        .isGreaterThanOrEqualTo(999);
    System.out.printf(
        "%d shards; %d rounds of %.1f ms on average, and at most %.1f ms%n",
        cluster.map().shards().size(),
        cluster.roundNanos.getCount(),
        cluster.roundNanos.getAverage() / 1e6,
        cluster.roundNanos.getMax() / 1e6);
  }

  @Property(seed = "4", tries = 20)
  void aStoreThatIsHotAcrossManyKeysPassesABusyShardOnForGood(@ForAll long seed) throws Exception {
    Simulation cluster = new Simulation(seed, zones(3, false), _ -> SLOT_BYTES);
    cluster.settle();
    for (int slot : List.of(2_000, 8_000, 14_000)) {
      cluster.direct(new Directive.SplitAt(slot));
      cluster.run(30_000);
    }
    List<Integer> busy =
        cluster.settle().shards().stream()
            .filter(shard -> shard.group().leader() == 1)
            .map(ClusterStatus.Shard::id)
            .toList();
    assertThat(busy).hasSize(2);
    busy.forEach(shard -> cluster.loads.put(shard, 50_000L));

    ClusterStatus status = cluster.settle();
    cluster.started.clear();
    cluster.run(60_000);

    assertThat(busy.stream().map(shard -> status.group(shard).orElseThrow().leader()))
        .doesNotHaveDuplicates();
    assertThat(status.nodes()).allMatch(node -> node.leaders() == 2);
    assertThat(cluster.started).isEmpty();
  }

  @Property(seed = "5", tries = 20)
  void sizesThatWaverMoveNothingForGood(@ForAll long seed) {
    Simulation cluster = new Simulation(seed, zones(3, false), _ -> 16 * SLOT_BYTES);
    cluster.log(new Change.Configure(ClusterSetting.SHARD_SIZE, 1L << 40));
    cluster.noise = 0.05;
    IntStream.range(0, 4).forEach(_ -> cluster.join(""));
    cluster.settle();
    cluster.run(60_000);
    cluster.started.clear();

    cluster.run(120_000);

    assertThat(cluster.started).isEmpty();
  }

  @Test
  void afterAnOutageBalancingRestsAndThenGoesOn() {
    Simulation cluster = new Simulation(7, zones(3, false), _ -> SLOT_BYTES);
    cluster.settle();
    cluster.started.clear();

    cluster.restartWithLeader(1);
    cluster.run(4_000);
    assertThat(cluster.started).isEmpty();
    assertThat(cluster.outlook().obstacles()).anyMatch(line -> line.contains("rests"));

    cluster.settle();
    assertThat(cluster.started).isNotEmpty();
  }

  @Test
  void aRestThatHoldsNothingBackIsNoObstacle() {
    Simulation cluster = new Simulation(7, zones(1, false), _ -> SLOT_BYTES);
    cluster.settle();

    cluster.restartWithLeader(1);
    cluster.run(4_000);

    assertThat(cluster.outlook().obstacles()).noneMatch(line -> line.contains("rests"));
  }

  @Test
  void bytesAndNotSlotsCountOnceThereIsData() {
    Simulation cluster =
        new Simulation(6, zones(6, false), slot -> slot < 1_000 ? 40L << 20 : SLOT_BYTES);

    ClusterStatus status = cluster.settle();

    assertEven(cluster, status, 6);
    assertThat(status.shards()).allMatch(shard -> shard.bytes() <= 8L << 30);
  }

  @Test
  void aSmallDiskIsGivenOnlyWhatFits() {
    Simulation cluster = new Simulation(7, zones(4, false), _ -> 4 * SLOT_BYTES);
    int small = cluster.join("");
    cluster.diskBytes.put(small, 1L << 30);

    assertThat(cluster.settle().node(small).orElseThrow().bytes()).isBetween(1L << 29, 1L << 30);
  }

  @Test
  void replicasSpreadOverZonesAsThoseArrive() {
    Simulation cluster = new Simulation(8, List.of("a", "a", "a"), _ -> SLOT_BYTES);
    Stream.of("b", "c", "c").forEach(cluster::join);

    ClusterStatus status = cluster.settle();

    assertThat(cluster.zones(status.placementDriver().replicas())).hasSize(3);
    assertThat(status.shards())
        .allMatch(shard -> cluster.zones(shard.group().replicas()).size() == 3);
  }

  /** A ninth more nodes join, and a few die and are replaced, while a tenth of all steps fail. */
  private static Simulation upheaval(long seed, int founders) {
    Simulation cluster = new Simulation(seed, zones(founders, true), _ -> founders * SLOT_BYTES);
    cluster.log(new Change.Configure(ClusterSetting.REPAIR_AFTER, 5_000));
    cluster.log(new Change.Configure(ClusterSetting.MAX_MOVES, Math.max(2, founders / 3)));
    cluster.failureRate = 0.1;
    Random random = new Random(seed);
    int joins = 3 * (founders / 27 + 1);
    IntStream.range(0, joins).forEach(i -> cluster.join("zone" + i % 3));
    int doomedZone = random.nextInt(3); // Deaths in one zone take no group's majority.
    for (int deaths = 0; deaths <= founders / 100; deaths++) {
      cluster.run(random.nextInt(2_000));
      if (cluster.down.add(1 + doomedZone + 3 * random.nextInt(founders / 3))) {
        cluster.join("zone" + doomedZone);
      }
      if (random.nextInt(4) == 0) {
        cluster.changeDriverLeader();
      }
    }
    ClusterStatus status = cluster.settle();
    assertEven(cluster, status, cluster.map().nodes().size());
    assertThat(status.shards())
        .allMatch(shard ->
            shard.group().replicas().size() == 3
                && cluster.zones(shard.group().replicas()).size() == 3);
    return cluster;
  }

  /**
   * Settles, having moved at most a quarter more than bringing every store up to the mean takes.
   */
  private static void settleThriftily(Simulation cluster, int mostStores) {
    List<ClusterStatus.Node> before = stores(cluster.status());
    cluster.movedBytes = 0;
    double mean = assertEven(cluster, cluster.settle(), mostStores);
    assertThat((double) cluster.movedBytes)
        .isLessThanOrEqualTo(
            1.25
                * before.stream()
                    .mapToDouble(node -> Math.max(0, mean - (double) node.bytes()))
                    .sum());
  }

  /** Gives the mean of the stores' bytes. */
  private static double assertEven(Simulation cluster, ClusterStatus status, int mostStores) {
    List<ClusterStatus.Node> stores = stores(status);
    double mean = stores.stream().mapToLong(ClusterStatus.Node::bytes).average().orElseThrow();
    IntSummaryStatistics leaders =
        stores.stream().mapToInt(ClusterStatus.Node::leaders).summaryStatistics();
    assertThat(stores)
        .filteredOn(node -> Math.abs((double) node.bytes() - mean) > 0.15 * mean)
        .as(() -> "off the mean of " + mean + ": " + cluster.outlook())
        .isEmpty();
    assertThat(status.shards().size()).isLessThanOrEqualTo(3 * mostStores);
    assertThat(leaders.getMin())
        .as("%s", leaders)
        .isPositive()
        .isGreaterThanOrEqualTo(leaders.getMax() - 1);
    return mean;
  }

  private static List<ClusterStatus.Node> stores(ClusterStatus status) {
    return status.nodes().stream()
        .filter(node -> node.up() && node.info().state() == NodeInfo.State.ACTIVE)
        .toList();
  }

  private static List<String> zones(int nodes, boolean zoned) {
    return IntStream.range(0, nodes).mapToObj(i -> zoned ? "zone" + i % 3 : "").toList();
  }
}
