package dev.cairn.chaos.scenario;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.run.Audit;
import dev.cairn.chaos.testbed.Setup;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.consensus.raft.Envelope;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Scripted faults, one after another on three nodes with one shard, whose log is cut often. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Scenarios {
  static final Duration PATIENCE = Duration.ofSeconds(40);

  Testbed bed;
  Namespace<String, String> data;

  /** The shard's leader at the start of the test, and its followers. */
  int leader;

  int follower;
  int other;

  abstract boolean preloaded();

  @BeforeAll
  void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    bed =
        new Testbed(
            directory,
            new Setup(
                3,
                false,
                List.of("--shards", "1", "--set", "balance=off", "--log-size", "64k"),
                preloaded(),
                null));
    data = bed.client().namespace("default");
  }

  @BeforeEach
  void findLeader() {
    leader = bed.cluster().awaitHealthy().shards().get(0).group().leader() - 1;
    follower = (leader + 1) % 3;
    other = (leader + 2) % 3;
  }

  @AfterEach
  void healAndAudit() {
    bed.setClocksRight();
    bed.heal();
    assertThat(Audit.of(bed, ClusterStatus::healthy)).isEmpty();
  }

  @AfterAll
  void stop() {
    bed.close();
  }

  String value(String key) {
    return data.get(key).map(Entry::value).orElse(null);
  }

  void isolate(int node) {
    bed.relay()
        .impose(
            Rule.reset(
                frame -> frame.isBetweenNodes() && (frame.from() == node || frame.to() == node)));
  }

  void heal() {
    bed.heal();
    bed.cluster().awaitHealthy();
  }

  /** Has a node elected, by silencing the other candidates. */
  void promote(int node) {
    bed.relay().liftAll();
    bed.cluster().awaitHealthy();
    assertThat(Audit.of(bed, ClusterStatus::healthy)).isEmpty();
    bed.relay()
        .impose(
            Rule.reset(frame ->
                frame.from() != node
                    && (frame.calls(Envelope.VOTE) || frame.calls(Envelope.APPEND))));
    await().atMost(PATIENCE).until(() -> bed.leaders().get(0) == node);
    bed.relay().liftAll();
  }

  /** Writes so much that the log is cut past whatever came before. */
  void outrunTheLog(int values) {
    String ballast = "x".repeat(100_000);
    for (int i = 0; i < values; i++) {
      data.put("ballast" + i, ballast);
    }
  }

  /** A follower that has just answered still holds the log back, for a few seconds. */
  void leaveBehind(int node) {
    isolate(node);
    long startNanos = System.nanoTime();
    await()
        .atMost(PATIENCE)
        .until(() -> NANOSECONDS.toSeconds(System.nanoTime() - startNanos) >= 3);
    outrunTheLog(40);
  }

  long snapshotsInstalled(int node) {
    return bed.log(node).lines().filter(line -> line.contains("caught up by snapshot")).count();
  }
}
