package dev.cairn.cli.cluster;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.cairn.cli.Shell;
import dev.cairn.client.Scan;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.key.Slots;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScaleTest extends ClusterTest {
  private static final int KEYS = 20_000;
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /**
   * Processes are started one at a time where it matters, so each one's id is its number plus one.
   */
  @Test
  void aClusterGrowsFromOneNodeAndLeavesItsFirstNodesBehindUnderTraffic() throws Exception {
    startWithSpares(1, 4, "--log-size", "1m");
    Shell shell = new Shell(cluster.addresses());
    data.putAll(IntStream.range(0, KEYS).boxed().collect(toMap(i -> "key" + i, ScaleTest::value)));
    Increments increments = new Increments(data, 40);

    for (int node = 1; node < 5; node++) {
      join(node);
    }
    ClusterStatus five = cluster.awaitBalanced(PATIENCE);

    assertThat(five.placementDriver().replicas()).hasSize(3);
    assertThat(five.shards())
        .hasSizeBetween(5, 15)
        .allMatch(shard -> shard.group().replicas().size() == 3);
    assertThat(five.nodes())
        .allSatisfy(node -> {
          assertThat(node.leaders())
              .isBetween(five.shards().size() / 5, (five.shards().size() + 4) / 5);
          assertThat(slotsOn(five, node.info().id()))
              .isCloseTo(3 * Slots.COUNT / 5, withinPercentage(15));
        });

    shell.run("node", "drain", "2", "--no-wait").succeeds();
    assertThat(shell.run("node", "drain", "1").succeeds()).isEqualTo("node 1 is drained\n");
    shell.run("node", "drain", "2").succeeds();
    assertThat(storedBytes(0)).isLessThan(KEYS * 10L);
    for (int node : List.of(0, 1)) {
      shell.run("node", "remove", Integer.toString(node + 1), "--yes").succeeds();
      assertThat(cluster.onExit(node).join()).isEqualTo(1);
      assertThat(log(node)).contains("has been removed from its cluster");
      cluster.kill(node);
    }
    ClusterStatus three = cluster.awaitBalanced(PATIENCE);
    increments.awaitProgress();

    increments.stopAndCheck(data);
    assertThat(three.nodes()).map(node -> node.info().id()).containsExactly(3, 4, 5);
    assertThat(three.placementDriver().replicas()).containsExactly(3, 4, 5);
    assertThat(data.stream(Scan.prefix("key")))
        .hasSize(KEYS)
        .allMatch(entry ->
            entry.getValue().value().equals(value(Integer.parseInt(entry.getKey().substring(3)))));
    assertReplicasAgree();
  }

  private static String value(int number) {
    return new BigInteger(500, new Random(number)).toString(36);
  }

  private static int slotsOn(ClusterStatus status, int node) {
    return status.shards().stream()
        .filter(shard -> shard.group().replicas().contains(node))
        .mapToInt(shard -> shard.slots().size())
        .sum();
  }

  private long storedBytes(int node) throws IOException {
    try (Stream<Path> files = Files.walk(cluster.dataDir(node).resolve("store"))) {
      return files
          .filter(file -> file.toString().endsWith(".sst"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }
}
