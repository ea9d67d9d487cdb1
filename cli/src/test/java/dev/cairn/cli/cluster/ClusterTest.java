package dev.cairn.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Cairn;
import dev.cairn.client.Namespace;
import dev.cairn.client.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests on nodes that are real processes. */
abstract class ClusterTest {
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";

  @TempDir Path directory;
  LocalCluster cluster;
  Cairn cairn;
  Namespace<String, String> data;

  /** Starts a cluster, and connects a patient client that is told of one node only. */
  void start(int nodes, String... flags) {
    startWithSpares(nodes, 0, flags);
  }

  void startWithSpares(int founders, int spares, String... flags) {
    cluster =
        LocalCluster.in(directory)
            .nodes(founders + spares)
            .founders(founders)
            .disposable()
            .jvmOptions(QUICK_JVM, "-Xmx512m")
            .serverFlags(flags)
            .build();
    cluster.startAll();
    cluster.awaitHealthy();
    connect();
  }

  /** Starts an empty node, and waits until it is part of the cluster. */
  void join(int node) {
    cluster.start(node);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() ->
            cairn.admin().status().nodes().stream()
                .anyMatch(
                    each -> each.up() && each.info().address().equals(cluster.address(node))));
  }

  void connect() {
    cairn = Cairn.builder().timeout(Duration.ofMinutes(1)).connect(cluster.address(0).toString());
    data = cairn.namespace("default");
  }

  @AfterEach
  void stop() {
    try (LocalCluster nodes = cluster) {
      if (cairn != null) {
        cairn.close();
      }
    }
  }

  /** The process that leads the first shard. Founders are numbered in the order of --join. */
  int leader() {
    return cluster.awaitHealthy().shards().get(0).group().leader() - 1;
  }

  void assertReplicasAgree() {
    for (int shard : cairn.admin().shards()) {
      Verification verification = cairn.admin().verify(shard);
      assertThat(verification.unanswered()).isEmpty();
      assertThat(verification.agree()).as(verification.toString()).isTrue();
    }
  }

  String log(int node) throws IOException {
    return Files.readString(cluster.logFile(node));
  }
}
