package dev.cairn.cli.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.key.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashTest extends ClusterTest {
  @Test
  void incrementsStayExactThroughKilledLeadersAndTheRestartOfEveryNode() throws Exception {
    start(3);
    Increments increments = new Increments(data);
    for (int round = 0; round < 2; round++) {
      int leader = leader();
      increments.awaitProgress();
      cluster.kill(leader);
      increments.awaitProgress();
      cluster.start(leader);
    }
    for (int node = 0; node < 3; node++) {
      cluster.awaitHealthy();
      cluster.stop(node);
      increments.awaitProgress();
      cluster.start(node);
    }
    increments.stopAndCheck(data);
    cluster.awaitHealthy();
    assertReplicasAgree();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void killingEveryNodeLosesNothingThatWasAcknowledged(int nodes) throws Exception {
    start(nodes);
    Map<String, String> entries =
        IntStream.range(0, 5_000).boxed().collect(toMap(i -> "key" + i, i -> "value" + i));
    cairn.admin().createNamespace("kept");
    Map<String, Long> versions = cairn.namespace("kept").putAll(entries);
    Increments increments = new Increments(data);
    increments.awaitProgress();

    IntStream.range(0, nodes).parallel().forEach(cluster::kill);
    cluster.startAll();

    increments.awaitProgress();
    increments.stopAndCheck(data);
    assertThat(cairn.admin().namespaces()).containsExactly("default", "kept");
    assertThat(cairn.namespace("kept").getAll(entries.keySet()))
        .hasSameSizeAs(entries)
        .allSatisfy((key, entry) ->
            assertThat(entry)
                .isEqualTo(new Entry<>(entries.get(key), versions.get(key), Optional.empty())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lease", "quorum"})
  void aMinorityRefusesReadsAndWrites(String reads) {
    start(3, "--shards", "1", "--set", "balance=off", "--reads", reads);
    data.put("key", "before");
    assertThat(data.get("key")).map(Entry::value).hasValue("before");
    int survivor = leader();
    cluster.kill((survivor + 1) % 3);
    cluster.kill((survivor + 2) % 3);
    await().until(() -> cairn.admin().status().shards().get(0).group().leader() == 0);

    try (Cairn hasty =
        Cairn.builder()
            .timeout(Duration.ofSeconds(1))
            .connect(cluster.address(survivor).toString())) {
      Namespace<String, String> minority = hasty.namespace("default");
      assertThat(catchThrowableOfType(CairnException.class, () -> minority.get("key")).reason())
          .isEqualTo(CairnException.Reason.UNAVAILABLE);
      assertThat(
              catchThrowableOfType(CairnException.class, () -> minority.put("key", "refused"))
                  .reason())
          .isEqualTo(CairnException.Reason.UNAVAILABLE);
    }

    cluster.start((survivor + 1) % 3);
    assertThat(data.get("key")).map(Entry::value).hasValue("before");
  }

  @Test
  void aRestartedLeaderCommitsThroughAFollowerThatLacksMuchOfItsLog() {
    start(3, "--shards", "1", "--set", "balance=off");
    cluster.kill(1);
    for (int i = 0; i < 25; i++) {
      data.put("large" + i, "x".repeat(1 << 20));
    }
    cluster.kill(2);
    cluster.kill(0);

    cluster.start(0);
    cluster.start(1);

    assertThat(data.get("large24")).isPresent();
  }

  @Test
  void aFewWritesAreFlushedSoonSoThatARestartNeedNotReplayThem() {
    start(1);

    data.put("key", "a-value-0123456789");

    await()
        .atMost(Duration.ofSeconds(40))
        .ignoreExceptions()
        .until(() -> isInDataFiles("a-value-0123456789"));
  }

  private boolean isInDataFiles(String text) throws IOException {
    try (var files = Files.newDirectoryStream(cluster.dataDir(0).resolve("store/ldb"), "*.sst")) {
      for (Path file : files) {
        if (Files.readString(file, ISO_8859_1).contains(text)) {
          return true;
        }
      }
    }
    return false;
  }

  @Test
  void aFollowerBehindTheCutLogCatchesUpBySnapshot() throws IOException {
    start(3, "--shards", "1", "--set", "balance=off", "--log-size", "8m");
    int leader = leader();
    int behind = (leader + 1) % 3;
    data.putAll(Map.of("changed", "old", "deleted", "old"));
    cluster.stop(behind);

    data.put("changed", "new");
    data.delete("deleted");
    String largest = "x".repeat(Limits.MAX_VALUE_BYTES);
    // For three seconds after its last answer, a follower still holds the log back.
    long stoppedNanos = System.nanoTime();
    await().until(() -> System.nanoTime() - stoppedNanos > SECONDS.toNanos(3));
    for (int i = 0; i < 6; i++) {
      data.put("large" + i, largest);
    }
    cluster.start(behind);
    cluster.awaitHealthy();

    assertThat(log(behind)).contains("caught up by snapshot");
    assertReplicasAgree();
    cluster.kill(behind);
    cluster.start(behind);
    cluster.awaitHealthy();
    assertReplicasAgree();
    assertThat(data.get("large5")).map(entry -> entry.value().length()).hasValue(largest.length());
  }
}
