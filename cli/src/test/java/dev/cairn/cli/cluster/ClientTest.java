package dev.cairn.cli.cluster;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Examples;
import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.admin.Watch;
import dev.cairn.client.AsyncNamespace;
import dev.cairn.client.Bounds;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Count;
import dev.cairn.client.Counter;
import dev.cairn.client.Entry;
import dev.cairn.client.Expect;
import dev.cairn.client.Namespace;
import dev.cairn.client.Outcome;
import dev.cairn.client.Scan;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.key.Limits;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java client, on one cluster that stays well. */
class ClientTest extends OnOneCluster {
  private Cairn cairn;
  private String name;
  private Namespace<String, String> data;

  @Override
  protected int nodes() {
    return 3;
  }

  @BeforeAll
  void connect() {
    cairn = Cairn.connect(cluster.addresses());
  }

  @AfterAll
  void disconnect() {
    cairn.close();
  }

  @BeforeEach
  void createNamespace() {
    name = UUID.randomUUID().toString();
    assertThat(cairn.admin().createNamespace(name)).isTrue();
    data = cairn.namespace(name);
  }

  @Test
  void leadersAreSpreadEvenly() {
    assertThat(
            await()
                .atMost(Watch.DEFAULT_WAIT)
                .until(cairn.admin()::status, ClusterStatus::balanced)
                .nodes())
        .allSatisfy(node -> assertThat(node.leaders()).isEqualTo(node.replicas() / 3));
  }

  @Test
  void namespacesAreSeparateAndMustExist() {
    data.put("only here", "");
    assertThat(cairn.admin().createNamespace(name)).isFalse();
    assertThat(data.get("only here")).map(Entry::value).hasValue("");
    assertThat(cairn.namespace("default").get("only here")).isEmpty();
    assertThat(
            catchThrowableOfType(CairnException.class, () -> cairn.namespace("nowhere")).reason())
        .isEqualTo(CairnException.Reason.NO_SUCH_NAMESPACE);
  }

  @Test
  void ofManyRacingWritersOneWins() {
    long version = data.put("key", "first");
    List<CompletableFuture<Outcome<String>>> racers =
        IntStream.range(0, 50)
            .mapToObj(i -> data.async().putIf("key", Expect.version(version), "" + i))
            .toList();
    assertThat(racers).map(CompletableFuture::join).filteredOn(Outcome::applied).hasSize(1);
    assertThat(data.deleteIf("key", Expect.version(version))).isFalse();
  }

  @Test
  void aBoundedCounterNeverOversells() {
    Counter stock = data.counter("stock").startingAt(100);
    List<CompletableFuture<Count>> sales =
        IntStream.range(0, 500).mapToObj(_ -> stock.addAsync(-1, Bounds.atLeast(0))).toList();
    assertThat(sales).map(CompletableFuture::join).filteredOn(Count::applied).hasSize(100);
  }

  @Test
  void writesToOneKeyKeepTheirOrder() {
    List<CompletableFuture<Long>> puts =
        IntStream.range(0, 20_000).mapToObj(i -> data.async().put("key", "" + i)).toList();
    assertThat(puts.stream().map(CompletableFuture::join).toList()).isSorted();
    assertThat(data.get("key")).map(Entry::value).hasValue("19999");
  }

  @Test
  void aKeyExpiresOnTimeWithNoWriteToMoveTheClock() {
    data.put("key", "value", Ttl.of(Duration.ofSeconds(2)));
    Instant end = data.get("key").orElseThrow().expiresAt().orElseThrow();
    await().pollInterval(Duration.ofMillis(5)).until(() -> data.get("key").isEmpty());
    assertThat(Instant.now()).isAfter(end.minusMillis(500));
    assertThat(data.stream(Scan.all())).isEmpty();
  }

  @Test
  void aScanGivesEachKeyOnceAcrossShardsAndPages() {
    Map<String, String> entries =
        IntStream.range(0, 3_000).boxed().collect(toMap(i -> "k" + i, i -> "v".repeat(i)));
    data.putAll(entries);
    assertThat(
            data.stream(Scan.all())
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().value())))
        .isEqualTo(entries);
    assertThat(data.stream(Scan.prefix("k12").limit(7))).hasSize(111);
  }

  @Test
  void theLargestKeyAndValueFitAndOneByteMoreDoesNot() {
    String key = "k".repeat(Limits.MAX_KEY_BYTES);
    String value = "v".repeat(Limits.MAX_VALUE_BYTES);
    data.putAll(Map.of(key, value, "{a}1", value, "{a}2", value));

    assertThat(data.getAll(List.of(key, "{a}1", "{a}2", "missing")).values())
        .map(entry -> entry.value().equals(value))
        .containsExactly(true, true, true);
    assertThatThrownBy(() -> data.get(key + "k")).hasMessageContaining("limit is 8 KiB");
    assertThatThrownBy(() -> data.put("k", value + "v")).hasMessageContaining("limit is 8 MiB");
  }

  @Test
  void aCallbackMayBlockOnTheSameClient() {
    List<CompletableFuture<String>> nested =
        IntStream.range(0, 20)
            .mapToObj(i ->
                data.async()
                    .put("k" + i, "v")
                    .thenApply(_ -> data.async().get("k" + i).join().orElseThrow().value()))
            .toList();
    assertThat(nested).map(CompletableFuture::join).containsOnly("v");
  }

  @Test
  void closingEndsChainsOfCallbacksAtOnce() {
    List<CompletableFuture<?>> chains = new ArrayList<>();
    try (Cairn closing = Cairn.connect(cluster.addresses())) {
      AsyncNamespace<String, String> async = closing.namespace(name).async();
      for (int i = 0; i < 3_000; i++) {
        CompletableFuture<?> chain = new CompletableFuture<>();
        readForEver(async, chain);
        chains.add(chain);
      }
    }
    assertThat(chains)
        .allSatisfy(
            chain -> assertThatThrownBy(chain::join).hasRootCauseMessage("the client is closed"));
  }

  private static void readForEver(
      AsyncNamespace<String, String> async, CompletableFuture<?> chain) {
    var _ =
        async
            .get("key")
            .thenRun(() -> readForEver(async, chain))
            .exceptionally(error -> {
              chain.completeExceptionally(error);
              return null;
            });
  }

  /** Runs a page's Java blocks as one program. What a line prints stands in its comment. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "README.md",
        "docs/client.md",
        "docs/data-model.md",
        "docs/collections.md",
        "docs/namespaces.md",
        "docs/watches.md",
        "docs/hot-keys.md"
      })
  void theExamplesInTheDocsRun(String page, @TempDir Path scratch) throws Exception {
    Examples.run(page, scratch, Map.of("127.0.0.1:7400", cluster.addresses()));
  }
}
