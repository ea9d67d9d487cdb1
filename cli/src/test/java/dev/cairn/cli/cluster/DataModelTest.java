package dev.cairn.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.Run;
import dev.cairn.client.AsyncNamespace;
import dev.cairn.client.Bounds;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Change;
import dev.cairn.client.Entry;
import dev.cairn.client.KeyPage;
import dev.cairn.client.Lease;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Range;
import dev.cairn.client.SubKeys;
import dev.cairn.client.Ttl;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.key.Slots;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tenants, caches, sub-keys, locks and watches, on one cluster of three nodes. */
class DataModelTest extends OnOneCluster {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final NamespaceOptions WATCHED =
      NamespaceOptions.none().changes(Duration.ofHours(1));

  private Cairn cairn;
  private String name;

  @Override
  protected int nodes() {
    return 3;
  }

  @BeforeAll
  void connect() {
    cairn = Cairn.builder().timeout(PATIENCE).connect(cluster.addresses());
    cairn.admin().placement().set(ClusterSetting.BALANCE, 0); // A change of leader empties caches.
  }

  @AfterAll
  void disconnect() {
    cairn.close();
  }

  @Test
  void aClearHoldsForOtherClientsAtOnceAndADropEndsTheirHandles() {
    create(NamespaceOptions.none());
    try (Cairn other = Cairn.connect(cluster.addresses())) {
      Namespace<String, String> data = other.namespace(name);
      Map<String, String> entries = numbered(100, "v");
      data.putAll(entries);

      admin().clear();
      assertThat(data.getAll(entries.keySet())).isEmpty();
      data.put("after", "the clear");

      admin().set(NamespaceOptions.none().readOnly(true));
      assertFails(CairnException.Reason.READ_ONLY, () -> data.putAll(entries));
      assertThat(data.get("after")).isPresent();

      admin().drop();
      assertFails(CairnException.Reason.NO_SUCH_NAMESPACE, () -> data.get("after"));
      cairn.admin().createNamespace(name);
      assertThat(cairn.namespace(name).get("after")).isEmpty();
    }
  }

  @Test
  void aQuotaCountsWhatWasThereBeforeAndHoldsOverAllShards() {
    Namespace<String, String> data = create(NamespaceOptions.none());
    Map<String, String> entries = numbered(90, "x".repeat(998));
    data.putAll(entries);

    admin().set(NamespaceOptions.none().quota(100_000));

    await().atMost(PATIENCE).until(admin()::usage, new NamespaceAdmin.Usage(89_990, true)::equals);
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> {
          data.delete("large");
          assertFails(CairnException.Reason.FULL, () -> data.put("large", "x".repeat(20_000)));
        });
    data.deleteAll(entries.keySet());
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> data.put("large", "x".repeat(90_000)) > 0);
  }

  @Test
  void aNamespaceAtItsLimitIsBusyAndHoldsUpNoOther() {
    create(NamespaceOptions.none().maxOps(20));
    try (Cairn hasty =
        Cairn.builder().timeout(Duration.ofSeconds(2)).connect(cluster.addresses())) {
      AsyncNamespace<String, String> limited = hasty.namespace(name).async();
      List<CompletableFuture<?>> flood =
          IntStream.range(0, 2_000)
              .<CompletableFuture<?>>mapToObj(i -> limited.get("" + i))
              .toList();

      hasty.namespace("default").putAll(numbered(1_000, "unhindered"));

      List<String> errors =
          flood.stream()
              .map(
                  call -> call.handle((_, error) -> error == null ? "" : error.getMessage()).join())
              .toList();
      assertThat(errors).filteredOn(String::isEmpty).hasSizeBetween(1, 200);
      assertThat(errors).anyMatch(error -> error.contains("at its limit"));
    }
  }

  @Test
  void aCacheForgetsWithItsLeaderAndNeverGivesAnOldValue() {
    Namespace<String, String> cache = create(NamespaceOptions.cache());
    ClusterStatus.Shard shard = cluster.awaitHealthy().shardAt(Slots.of("k".getBytes(UTF_8)));
    int first = shard.group().leader();
    cache.put("k", "old");

    lead(shard.id(), first % 3 + 1);
    assertThat(cache.get("k")).isEmpty();
    cache.put("k", "new");
    lead(shard.id(), first);

    assertThat(cache.get("k")).isEmpty();
    assertFails(CairnException.Reason.INVALID, () -> cache.lock("k", Duration.ofSeconds(1)));
    assertFails(CairnException.Reason.INVALID, () -> cache.watch(Watched.all()));
  }

  @Test
  void subKeysArePagedBothWaysAndDeletedByRange() {
    SubKeys<String, String> orders = create(NamespaceOptions.none()).subKeys("orders");
    List<String> names = IntStream.range(0, 3_000).mapToObj("%04d"::formatted).toList();
    orders.putAll(names.stream().collect(toMap(each -> each, _ -> "v")));

    assertThat(orders.stream(Range.all()).map(Map.Entry::getKey)).containsExactlyElementsOf(names);
    KeyPage<String> newest = orders.keys(Range.prefix("1").reversed(), 2);
    assertThat(newest.keys()).containsExactly("1999", "1998");
    assertThat(
            orders
                .keys(Range.prefix("1").reversed().after(newest.cursor().orElseThrow()), 1)
                .keys())
        .containsExactly("1997");
    assertThat(orders.deleteRange(Range.<String>all().from("0010").before("2990")))
        .isEqualTo(2_980);
    assertThat(orders.count()).isEqualTo(20);
  }

  @Test
  void aPipelinesReadsKeepTheirPlace() {
    AsyncNamespace<String, String> pipeline = create(NamespaceOptions.none()).pipeline();
    List<String> values = IntStream.range(0, 100).mapToObj(Integer::toString).toList();

    var reads =
        values.stream()
            .map(value -> {
              var _ = pipeline.put("k", value);
              return pipeline.get("k");
            })
            .toList();

    assertThat(reads.stream().map(read -> read.join().orElseThrow().value()))
        .containsExactlyElementsOf(values);
  }

  @Test
  void concurrentUpdatesLoseNothing() {
    Namespace<String, String> data = create(NamespaceOptions.none());

    inThreads(
        4, () -> IntStream.range(0, 20).forEach(_ -> data.updateOr("k", "", text -> text + "x")));

    assertThat(data.get("k").orElseThrow().value()).hasSize(80);
    assertThat(data.update("missing", text -> text + "x")).isEmpty();
  }

  @Test
  void holdersTakeTurnsWithRisingTokens() {
    Namespace<String, String> data = create(NamespaceOptions.none());
    List<Long> tokens = new CopyOnWriteArrayList<>();

    inThreads(
        4,
        () ->
            IntStream.range(0, 5)
                .forEach(_ -> {
                  try (Lease lease = data.lock("job", PATIENCE)) {
                    tokens.add(lease.fencingToken());
                    data.put("unguarded", data.get("unguarded").map(Entry::value).orElse("") + "x");
                  }
                }));

    assertThat(tokens).isSorted().doesNotHaveDuplicates();
    assertThat(data.get("unguarded").orElseThrow().value()).hasSize(20);
  }

  @Test
  void aLockIsRenewedUntilItIsTakenAwayAndThenSaysSo() {
    Namespace<String, String> data = create(NamespaceOptions.none());
    try (Lease lease = data.lock("job", Duration.ofSeconds(3))) {
      assertThat(data.tryLock("job", PATIENCE, Duration.ofMillis(3_500))).isEmpty();
      assertThat(lease.isHeld()).isTrue();

      data.put("job", "broken by an operator");

      assertThat(lease.lost()).succeedsWithin(PATIENCE);
    }
    assertThat(data.get("job")).map(Entry::value).hasValue("broken by an operator");
  }

  @Test
  void anInterruptedHolderStillReleasesItsLock() {
    Namespace<String, String> data = create(NamespaceOptions.none());
    Lease lease = data.lock("job", Duration.ofHours(1));

    Thread.currentThread().interrupt();
    lease.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(data.get("job")).isEmpty();
  }

  @Test
  void anImportKeepsToARateThatItsRowsCouldNotAllWaitFor() {
    create(NamespaceOptions.none().maxOps(500));
    String rows =
        IntStream.range(0, 3_000)
            .mapToObj("{\"key\":\"%d\",\"value\":\"\"}\n"::formatted)
            .collect(joining());

    assertThat(importing(rows).succeeds()).contains("3,000 rows");
  }

  /** The values are so large that a reader who is behind has to be served from disk. */
  @Test
  void aWatchResumesFromEveryCursorThroughASplitWithNoGapOrRepeat() {
    Namespace<String, String> data = create(WATCHED);
    String cursor = cursorOf(data.watch(Watched.prefix("1")));
    Map<String, List<Long>> written = new TreeMap<>();
    for (int round = 0; round < 3; round++) {
      data.putAll(numbered(200, "x".repeat(20_000)))
          .forEach(
              (key, version) -> written.computeIfAbsent(key, _ -> new ArrayList<>()).add(version));
      cairn.admin().placement().splitAt(1_000 + round);
    }
    written.keySet().removeIf(key -> !key.startsWith("1"));

    Map<String, List<Long>> seen = new TreeMap<>();
    for (int left = 3 * written.size(); left > 0; ) {
      try (Watch<String, String> watch = data.watch(Watched.prefix("1").from(cursor))) {
        for (int i = 0; i < 37 && left > 0; i++, left--) {
          Change<String, String> change = watch.poll(PATIENCE).orElseThrow();
          seen.computeIfAbsent(change.key(), _ -> new ArrayList<>()).add(change.version());
        }
        cursor = watch.cursor();
      }
    }

    assertThat(seen).isEqualTo(written);
    try (Watch<String, String> watch = data.watch(Watched.prefix("1").from(cursor))) {
      data.put("1", "brief", Ttl.of(Duration.ofMillis(1)));
      assertThat(watch.poll(PATIENCE).orElseThrow().value()).hasValue("brief");
      assertThat(watch.poll(PATIENCE).orElseThrow().type()).isEqualTo(Change.Type.EXPIRE);
    }
  }

  @Test
  void aCursorPastRetentionOrOfAClearedNamespaceIsRefused() {
    Namespace<String, String> data = create(WATCHED.changes(Duration.ofMillis(1)));
    String cursor = cursorOf(data.watch(Watched.key("k")));
    data.put("k", "x".repeat(2 << 20));

    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertLost(data, cursor, "older than the changes"));
    admin().clear();
    assertLost(data, cursor, "has been cleared");
  }

  @Test
  void subKeysAreExportedAndImported() {
    Namespace<String, String> data = create(NamespaceOptions.none());
    data.batch()
        .put("{u}name", "Ada")
        .subKeys(
            "{u}cart",
            cart -> cart.put("tea", "1", Ttl.of(Duration.ofHours(1))).add("jam", 2, Bounds.none()))
        .expire("{u}cart", Ttl.of(Duration.ofHours(2)))
        .run();
    String exported = shell.run("export", "--namespace", name).succeeds();
    admin().clear();

    importing(exported).succeeds();

    assertThat(exported).hasLineCount(4);
    assertThat(shell.run("export", "--namespace", name).succeeds()).isEqualTo(exported);
    importing(shell.run("scan", "--namespace", name, "--output", "json").succeeds())
        .fails(2, "elements are missing");
  }

  private Run importing(String rows) {
    return Run.of(
        Map.of(),
        new ByteArrayInputStream(rows.getBytes(UTF_8)),
        false,
        "import",
        "-",
        "--namespace",
        name,
        "--timeout",
        "5s",
        "--cluster",
        cluster.addresses());
  }

  private static void assertLost(Namespace<String, String> data, String cursor, String words) {
    try (Watch<String, String> watch = data.watch(Watched.key("k").from(cursor))) {
      assertThatThrownBy(() -> watch.poll(PATIENCE)).hasMessageContaining(words);
    }
  }

  private static String cursorOf(Watch<String, String> opened) {
    try (opened) {
      return opened.cursor();
    }
  }

  private void lead(int shard, int node) {
    await()
        .atMost(PATIENCE)
        .until(() -> {
          cairn.admin().placement().transferLeader(shard, node);
          return cairn.admin().status().shard(shard).orElseThrow().group().leader() == node;
        });
  }

  private Namespace<String, String> create(NamespaceOptions options) {
    name = UUID.randomUUID().toString();
    cairn.admin().createNamespace(name, options);
    return cairn.namespace(name);
  }

  private NamespaceAdmin admin() {
    return cairn.admin().namespace(name);
  }

  private static Map<String, String> numbered(int keys, String value) {
    return IntStream.range(0, keys).boxed().collect(toMap(Object::toString, _ -> value));
  }

  private static void inThreads(int threads, Runnable work) {
    IntStream.range(0, threads)
        .mapToObj(_ -> CompletableFuture.runAsync(work, task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static void assertFails(CairnException.Reason reason, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            CairnException.class, error -> assertThat(error.reason()).isEqualTo(reason));
  }
}
