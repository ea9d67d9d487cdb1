package dev.cairn.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.client.Entry;
import dev.cairn.client.Scan;
import dev.cairn.consensus.disk.Directories;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecoveryTest extends ClusterTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Test
  void oneSurvivorOfThreeBecomesAClusterThatGrowsAgain() throws IOException {
    start(3, "--shards", "3");
    cairn.admin().createNamespace("carts");
    Map<String, String> written =
        IntStream.range(0, 100).boxed().collect(toMap(i -> "key" + i, i -> "value" + i));
    cairn.namespace("carts").putAll(written);
    assertReplicasAgree(); // The survivor has it all, but only in its log.
    String oldId = cairn.admin().status().clusterId();
    cluster.kill(0);
    long lostVersion = data.put("late", "missed by the survivor");
    cluster.kill(1);
    cluster.kill(2);
    String[] recover = {"recover", "--data-dir", cluster.dataDir(0).toString()};

    Run unconfirmed = Run.of(Map.of(), recover);
    assertThat(unconfirmed.exit()).isEqualTo(1);
    assertThat(unconfirmed.err()).contains("had not reached it are lost", "nothing was changed");
    Run.of(Map.of(), new ByteArrayInputStream("yes\r\n".getBytes(UTF_8)), false, recover)
        .succeeds();
    cluster.start(0);
    assertThat(cluster.awaitHealthy().clusterId()).isNotEqualTo(oldId);
    cairn.close();
    connect();

    assertThat(data.get("late")).isEmpty();
    assertThat(data.put("late", "again")).isGreaterThan(lostVersion);

    for (int node : List.of(1, 2)) {
      Directories.delete(cluster.dataDir(node));
      join(node);
    }
    assertThat(cluster.awaitBalanced(PATIENCE).shards())
        .allMatch(shard -> shard.group().replicas().size() == 3);
    cluster.kill(0);
    assertThat(
            cairn.namespace("carts").stream(Scan.all())
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().value())))
        .isEqualTo(written);
  }

  @Test
  void thePlacementDriverAndAShardAreRebuiltWithinTheirCluster() {
    startWithSpares(3, 1, "--shards", "1", "--set", "balance=off");
    Shell shell = new Shell(cluster.addresses());
    join(3);
    long version = data.put("key", "kept");
    assertReplicasAgree();
    IntStream.range(0, 3).forEach(cluster::kill);

    shell
        .run("recover", "--data-dir", cluster.dataDir(2).toString(), "--pd-only", "--yes")
        .succeeds();
    cluster.start(2);
    await()
        .atMost(PATIENCE)
        .until(() -> cairn.admin().status().placementDriver().replicas().equals(List.of(3, 4)));
    assertThat(shell.run("node", "remove", "1", "--yes").err())
        .contains("only 1 of the 3 replicas of shard 1");
    Run recovered = shell.run("shard", "recover", "1", "--yes");

    assertThat(recovered.err())
        .contains("will be rebuilt from node 3", "nodes 1,2 must never be started again");
    recovered.succeeds();
    assertThat(data.get("key"))
        .as("through the client from before")
        .map(Entry::value)
        .hasValue("kept");
    assertThat(data.put("key", "changed")).isGreaterThan(version);
    await()
        .atMost(PATIENCE)
        .until(
            () -> cairn.admin().status().shards().get(0).group().replicas().equals(List.of(3, 4)));
  }
}
