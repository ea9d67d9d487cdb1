package dev.cairn.cli.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.demo.LocalCluster;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PlacementCommandsTest {
  private LocalCluster cluster;
  private Shell shell;

  /** Shard 1 is on node 1 and shard 2 on node 2, and the placement driver is on node 1. */
  @BeforeAll
  void start(@TempDir Path directory) {
    cluster =
        LocalCluster.in(directory)
            .nodes(2)
            .jvmOptions("-Xmx512m", "-XX:TieredStopAtLevel=1")
            .serverFlags("--shards", "2", "--set", "replicas=1, pd-replicas=1, balance=off")
            .build();
    cluster.startAll();
    cluster.awaitHealthy();
    shell = new Shell(cluster.addresses());
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void aShardIsSplitAndItsOnlyReplicaMovedWithItsKeys() {
    shell.run("put", "foo", "travels").succeeds();

    assertThat(shell.run("shard", "split", "2", "--at", "12000").succeeds())
        .containsPattern("2 +8192-11999 +2 ")
        .containsPattern("3 +12000-16383 ");
    assertThat(shell.run("shard", "move", "3", "--from", "2", "--to", "1").succeeds())
        .containsPattern("3 +12000-16383 +1 +1 ");

    assertThat(shell.run("shard", "locate", "foo", "--output", "json").succeeds())
        .contains("\"id\":3", "\"replicas\":[1]", "\"slot\":12182");
    assertThat(shell.run("get", "foo").succeeds()).isEqualTo("travels");
    assertThat(shell.run("balance", "plan").succeeds()).contains("Balancing is paused");
  }

  @Test
  void thePlacementDriverGrowsHandsOverAndShrinks() {
    shell.run("config", "set", "pd-replicas", "2").succeeds();
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> shell.run("shard", "transfer-leader", "pd", "--to", "2").exit() == 0);

    assertThat(shell.run("status").succeeds()).containsPattern("pd +- +2 +1,2 ");
    assertThat(shell.run("config", "set", "pd-replicas", "1").err())
        .contains("Copies will be deleted", "nothing was changed");
    shell.run("config", "set", "pd-replicas", "1", "--yes").succeeds();
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() ->
            assertThat(shell.run("status").succeeds())
                .containsPattern("pd +- +\\d +\\d ")
                .doesNotContain("OPERATION"));
  }

  @Test
  void settingsAreReadAndWrittenWithTheirUnits() {
    assertThat(shell.run("config", "get", "repair-after").succeeds()).isEqualTo("5m\n");
    assertThat(shell.run("config", "set", "snapshot-rate", "2048m").succeeds())
        .isEqualTo("snapshot-rate is 2g\n");
    assertThat(shell.run("config", "list", "--output", "json").succeeds())
        .contains("\"snapshot-rate\":\"2g\"", "\"balance\":\"off\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "config set replica 3|2|the nearest is 'replicas'",
        "config set replicas 0|2|between 1 and 7",
        "config set repair-after 5|2|a duration like",
        "config set balance maybe|2|off or on",
        "node drain 9|3|there is no node 9",
        "node remove 1 --yes|4|drain the node first",
        "shard split 9|3|there is no shard 9",
        "shard split 1 --at 0|2|between 1 and 8191",
        "shard move 1 --from 9 --to 2|4|node 9 has no replica",
        "shard move one --from 1 --to 2|2|neither a shard's id nor pd",
        "shard transfer-leader 1 --to 2|4|node 2 has no replica",
        "shard recover 1 --yes|4|has not lost its majority",
        "recover --data-dir nowhere --yes|1|not a Cairn data directory"
      })
  void whatCannotBeDoneIsRefusedWithItsCause(String command, int exit, String cause) {
    Run run = shell.run(command.split(" "));

    assertThat(run.err()).contains(cause);
    assertThat(run.exit()).isEqualTo(exit);
  }

  @Test
  void theDirectoryOfARunningNodeIsNotRecovered() {
    shell
        .run("recover", "--data-dir", cluster.dataDir(0).toString(), "--yes")
        .fails(1, "locked by a running node");
  }
}
