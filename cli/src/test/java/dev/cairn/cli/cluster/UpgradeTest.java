package dev.cairn.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node with {@code max-level} stands for one of an earlier version. */
class UpgradeTest {
  private final List<String> levels = new ArrayList<>(List.of("2", "1", "1"));

  @Test
  void theLevelRisesOnlyOnceEveryNodeSupportsItAndThenNoneCanGoBack(@TempDir Path directory)
      throws IOException {
    try (LocalCluster cluster =
        TestNodes.builder(directory, 3, 1)
            .founders(2)
            .environment(
                node -> Map.of("CAIRN_SET", "balance=off", "CAIRN_MAX_LEVEL", levels.get(node)))
            .build()) {
      cluster.startAll();
      cluster.awaitHealthy();
      Shell shell = new Shell(cluster.addresses());
      String[] restore = {
        "restore", directory.resolve("backup").toString(), "--namespace", "default", "--as", "copy"
      };
      shell.run("put", "k", "v").succeeds();
      shell.run("backup", restore[1]).succeeds();

      assertThat(shell.run("upgrade", "--check").succeeds()).contains("feature level 1");
      shell.run("upgrade", "--yes").fails(4, "node 2 supports only level 1");
      shell.run(restore).fails(4, "needs feature level 2");
      try (Cairn cairn = Cairn.connect(cluster.addresses())) {
        assertThatThrownBy(cairn.admin().namespace("default")::restore)
            .hasMessageContaining("needs feature level 2");
      }

      Collections.swap(levels, 0, 1);
      restart(cluster, 0, 1);
      assertThat(shell.run("get", "k").succeeds()).isEqualTo("v");
      shell.run("upgrade", "--yes").fails(4, "node 1 supports only level 1");

      levels.set(0, "2");
      restart(cluster, 0);
      assertThat(shell.run("upgrade").err()).contains("nothing was changed");
      assertThat(shell.run("upgrade", "--yes").succeeds()).contains("feature level 2");
      shell.run(restore).succeeds();
      assertThat(shell.run("get", "k", "--namespace", "copy").succeeds()).isEqualTo("v");

      cluster.start(2);
      assertThat(cluster.onExit(2).join()).isOne();
      levels.set(0, "1");
      cluster.stop(0);
      cluster.start(0);
      assertThat(cluster.onExit(0).join()).isOne();
      for (int node : List.of(0, 2)) {
        assertThat(Files.readString(cluster.logFile(node)))
            .contains("the cluster is at feature level 2, and this node supports only up to 1");
      }
    }
  }

  private static void restart(LocalCluster cluster, int... nodes) {
    for (int node : nodes) {
      cluster.stop(node);
      cluster.start(node);
    }
    cluster.awaitHealthy();
  }
}
