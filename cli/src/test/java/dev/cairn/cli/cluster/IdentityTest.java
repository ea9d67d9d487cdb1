package dev.cairn.cli.cluster;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.consensus.disk.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityTest extends ClusterTest {
  @Test
  void theClusterReturnsOnNewPorts() {
    start(3);
    data.put("key", "value");
    String clusterId = cairn.admin().status().clusterId();
    stop();

    start(3);

    assertThat(cairn.admin().status().clusterId()).isEqualTo(clusterId);
    assertThat(data.get("key")).map(Entry::value).hasValue("value");
  }

  @Test
  void aWipedNodeCannotOutvoteTheOnlyCopyOfAWrite() throws IOException {
    start(3, "--shards", "1", "--set", "balance=off");
    cluster.kill(2);
    data.put("key", "on nodes 0 and 1");
    cluster.kill(0);
    cluster.kill(1);
    Directories.delete(cluster.dataDir(1));
    cluster.start(1);
    cluster.start(2);

    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> log(1).contains("placement driver to admit this node"));
    await()
        .during(Duration.ofSeconds(2))
        .until(() -> cairn.admin().status().shards().get(0).group().leader() == 0);

    cluster.start(0);
    assertThat(data.get("key")).map(Entry::value).hasValue("on nodes 0 and 1");
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() ->
            assertThat(cluster.awaitHealthy().nodes())
                .as("replaced at once, and taken off the list")
                .map(node -> node.info().id())
                .containsExactly(1, 3, 4));
    assertReplicasAgree();
  }

  @Test
  void aDirectoryOfAnotherClusterIsRefusedAndLeftAlone(@TempDir Path elsewhere) throws IOException {
    try (LocalCluster other = LocalCluster.in(elsewhere).nodes(1).jvmOptions(QUICK_JVM).build()) {
      other.startAll();
      start(3);
      other.awaitHealthy();
      other.stop(0);
      cluster.kill(2);
      Directories.delete(cluster.dataDir(2));
      Files.move(other.dataDir(0), cluster.dataDir(2));
    }
    Map<Path, Long> before = sizes(cluster.dataDir(2));

    cluster.start(2);

    assertThat(cluster.onExit(2).join()).isEqualTo(1);
    assertThat(log(2)).contains("belongs to cluster");
    assertThat(sizes(cluster.dataDir(2))).isEqualTo(before);
  }

  @Test
  void aClientKeepsToItsCluster() throws IOException {
    start(1);
    try (Cairn hasty =
        Cairn.builder().timeout(Duration.ofSeconds(2)).connect(cluster.addresses())) {
      Namespace<String, String> old = hasty.namespace("default");
      cluster.kill(0);
      Directories.delete(cluster.dataDir(0));
      cluster.start(0);
      cluster.awaitHealthy();

      assertThatThrownBy(() -> old.get("key"))
          .isInstanceOf(CairnException.class)
          .hasMessageContaining("another cluster");
    }
  }

  private static Map<Path, Long> sizes(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.collect(toMap(file -> file, file -> file.toFile().length()));
    }
  }
}
