package dev.cairn.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdminCommandsTest extends OnOneCluster {

  @Override
  protected int nodes() {
    return 3;
  }

  @BeforeEach
  void awaitHealth() {
    cluster.awaitHealthy();
  }

  @Test
  void statusAsJsonHasTheFieldsThatScriptsRead() {
    assertThat(shell.run("status", "--wait", "balanced", "--output", "json").succeeds())
        .containsPattern("^\\{\"clusterId\":\"[^\"]+\",\"healthy\":true,\"balanced\":true,")
        .contains("\"address\":\"" + cluster.address(1) + "\",\"state\":\"up\"")
        .contains("\"replicas\":3,\"leaders\":1}")
        .containsPattern("\"slots\":\\[0,\\d+],\"leader\":\\d,\"replicas\":\\[\\d,\\d,\\d]");
  }

  @Test
  void statusAsATableShowsNodesAndShards() {
    assertThat(shell.run("status", "--wait", "healthy").succeeds())
        .contains(" is healthy")
        .containsPattern(cluster.address(0) + " +up +store,pd +- +3 ")
        .containsPattern("\\d+-16383 +\\d +\\d,\\d,\\d +-");
  }

  @Test
  void theFlagBeatsTheVariable() {
    Shell misled = new Shell("not an address");

    assertThat(misled.run("namespace", "list", "--cluster", cluster.addresses()).succeeds())
        .contains("default ");
  }

  @Test
  void aNamespaceIsCreatedOnce() {
    shell.run("namespace", "create", "carts").succeeds();
    shell.run("namespace", "create", "carts").fails(4, "already exists");
    shell.run("namespace", "create", "no spaces").fails(2, "1 to 64 letters");

    assertThat(shell.run("namespace", "list").succeeds())
        .containsPattern("carts +ldb +~0.0 KiB .*allowed\ndefault ");
    assertThat(shell.run("namespace", "list", "--output", "json").succeeds())
        .startsWith("{\"namespaces\":[{\"name\":\"carts\",\"engine\":\"ldb\",");
  }

  @Test
  void initLeavesAFormedClusterAsItIs() {
    String id = cluster.awaitHealthy().clusterId();

    assertThat(shell.run("init").succeeds())
        .isEqualTo("Cluster " + id + " was already formed, and has 3 nodes.\n");
  }

  @Test
  void verifyFindsEveryReplicaTheSame() {
    shell.run("put", "k", "v").succeeds();

    assertThat(shell.run("verify").succeeds().lines().skip(1))
        .hasSize(9)
        .allMatch(row -> row.endsWith("same"));
    assertThat(shell.run("verify", "--output", "json").succeeds())
        .startsWith("{\"verified\":true")
        .contains("\"keys\":1");
  }

  @Test
  void aDeadNodeShowsInStatusAndVerify() {
    cluster.kill(2);
    try {
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(() ->
              assertThat(shell.run("status").succeeds())
                  .contains("is not healthy")
                  .containsPattern(cluster.address(2) + " +down"));
      Run waited = shell.run("status", "--wait", "healthy", "--timeout", "500ms");
      assertThat(waited.exit()).isEqualTo(5);
      assertThat(waited.err().lines())
          .as("after any operations that were under way")
          .last()
          .asString()
          .contains("not healthy after");

      Run verify = shell.run("verify");
      verify.fails(5, "gave no digest");
      assertThat(verify.out()).contains("no answer");
    } finally {
      cluster.start(2);
    }
  }
}
