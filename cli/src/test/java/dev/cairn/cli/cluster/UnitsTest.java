package dev.cairn.cli.cluster;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Examples;
import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Bounds;
import dev.cairn.client.Cairn;
import dev.cairn.client.Change;
import dev.cairn.client.Namespace;
import dev.cairn.client.Scan;
import dev.cairn.client.Ttl;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import dev.cairn.protocol.key.SlotRange;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** Three units of one node each, whose shards are cut differently. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UnitsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final Ttl HOUR = Ttl.of(Duration.ofHours(1));
  private static final SlotRange LOWER = new SlotRange(0, 8_191);

  private final List<LocalCluster> units = new ArrayList<>();
  private final List<Cairn> clients = new ArrayList<>();

  @BeforeAll
  void start(@TempDir Path directory) {
    for (int shards = 3; shards > 0; shards--) {
      units.add(TestNodes.describe(directory.resolve("" + shards), 1, shards));
    }
    units.forEach(LocalCluster::startAll);
    units.forEach(LocalCluster::awaitHealthy);
    units.forEach(unit -> clients.add(Cairn.connect(unit.addresses())));
  }

  @AfterAll
  void stop() {
    clients.forEach(Cairn::close);
    units.forEach(LocalCluster::close);
  }

  @Test
  void everyTypeIsCopiedAndFollowedWithItsVersionsAndExpiries() {
    shell(0).run("namespace", "create", "types", "--changes", "1h", "--quota", "1g").succeeds();
    Namespace<String, String> source = clients.get(0).namespace("types");
    writeEveryType(source, "before");
    source.list("giant").addAll(Collections.nCopies(5_000, "x".repeat(1_000)));
    shell(0).run("unit", "link", "types", "--to", at(1)).succeeds();
    Namespace<String, String> copy = clients.get(1).namespace("types").localCopy();

    try (Watch<String, String> watch = copy.watch(Watched.key("after:text"))) {
      writeEveryType(source, "after");
      source.delete("before:set");
      awaitEqual("types");

      assertThat(watch.poll(PATIENCE).map(Change::version))
          .hasValue(source.get("after:text").orElseThrow().version());
    }
    assertThat(
            shell(1).run("export", "--local", "--namespace", "types").succeeds().lines().sorted())
        .isEqualTo(
            shell(0).run("export", "--namespace", "types").succeeds().lines().sorted().toList());
    assertThat(copy.get("before:text")).isEqualTo(source.get("before:text"));
    assertThat(clients.get(1).admin().namespace("types").usage())
        .isEqualTo(clients.get(0).admin().namespace("types").usage());
    assertThat(shell(1).run("unit", "status", "types", "--output", "json").succeeds())
        .contains("\"lagSeconds\":0.0,\"lagBytes\":0");

    // An entry that is too large for the journal has its slot copied afresh.
    Stream.of("{big}1", "{big}2", "{big}3").forEach(key -> source.put(key, "1".repeat(7 << 20)));
    source.batch().expire("{big}1", HOUR).expire("{big}2", HOUR).expire("{big}3", HOUR).run();
    awaitEqual("types");
    shell(0).run("namespace", "clear", "types", "--yes").fails(4, "unlink it first");
  }

  @Test
  void anotherUnitRefusesWithTheHomesAddressUnlessAskedForItsCopy() {
    link("away", 1);
    shell(0).run("put", "k", "v", "--namespace", "away").succeeds();

    shell(1).run("put", "k", "w", "--namespace", "away").fails(4, "at home in " + at(0));
    shell(1).run("get", "k", "--namespace", "away").fails(4, "at home in " + at(0), "--local");
    assertThat(new Shell(at(1) + ";" + at(0)).run("incr", "n", "--namespace", "away").succeeds())
        .isEqualTo("1\n");
    awaitEqual("away");
    try (Jedis redis = redis(1, "away")) {
      assertThatThrownBy(() -> redis.get("k"))
          .hasMessageStartingWith("NOTHOME")
          .hasMessageContaining(at(0));
      redis.readonly();
      assertThat(redis.mget("k", "n")).containsExactly("v", "1");
    }
  }

  @Test
  void aPopThatWaitsIsRefusedOnceItsHomeHasMoved() {
    link("jobs", 1);
    try (Jedis redis = redis(0, "jobs")) {
      redis.lpop("queue"); // So that the next one is not slow to begin.
      var popped = CompletableFuture.supplyAsync(() -> redis.blpop(25, "queue"));
      await().during(Duration.ofMillis(300)).until(() -> !popped.isDone());

      shell(0).run("unit", "switch", "jobs", "--to", at(1)).succeeds();

      assertThatThrownBy(popped::join).hasMessageContaining("NOTHOME");
    }
  }

  @Test
  void aTargetWithKeysIsRefusedAndKeepsThem() {
    shell(0).inNewNamespace("taken");
    Shell target = shell(1).inNewNamespace("taken");
    target.run("put", "mine", "1").succeeds();

    shell(0).run("unit", "link", "taken", "--to", at(1)).fails(4, "already has keys");
    shell(0).run("unit", "link", "taken", "--to", at(0)).fails(4, "that is this cluster");
    shell(0).run("unit", "status", "taken").fails(3, "is not linked");
    assertThat(target.run("incr", "mine").succeeds()).isEqualTo("2\n");
  }

  @Test
  void switchesAmongThreeUnitsLoseNoIncrementAndKeepTheOrderOfWrites() {
    link("busy", 1);
    shell(1).run("unit", "link", "busy", "--to", at(2)).succeeds();
    AtomicBoolean stopped = new AtomicBoolean();
    try (Cairn all = Cairn.connect(at(0) + ";" + at(1) + ";" + at(2))) {
      Namespace<String, String> data = all.namespace("busy");
      CompletableFuture<Long> rounds =
          CompletableFuture.supplyAsync(() -> {
            for (long round = 1; ; round++) {
              assertThat(
                      IntStream.range(0, 64)
                          .mapToObj(i -> data.counter("n" + i / 4).addAsync(1, Bounds.none()))
                          .toList()
                          .stream()
                          .map(add -> add.join().value()))
                  .containsExactlyElementsOf(expectedCounts(round));
              if (stopped.get()) {
                return round;
              }
            }
          });
      shell(0).run("unit", "switch", "busy", "--to", at(1), "--slots", LOWER.toString()).succeeds();
      clients.get(1).admin().placement().splitAt(3_000);
      shell(0).run("unit", "switch", "busy", "--to", at(2), "--slots", "4000-12000").succeeds();
      assertThat(data.stream(Scan.all())).hasSize(16);
      shell(2).run("unit", "unlink", "busy", "--yes").fails(4, "switch them to another first");
      shell(0).run("unit", "switch", "busy", "--to", at(0)).succeeds();
      shell(0).run("unit", "switch", "busy", "--to", at(0)).succeeds();
      stopped.set(true);

      long total = 4 * rounds.join();
      awaitEqual("busy");
      assertThat(clients.get(2).namespace("busy").localCopy().stream(Scan.all()))
          .hasSize(16)
          .allMatch(key -> key.getValue().value().equals("" + total));
    }
    shell(2).run("unit", "unlink", "busy", "--yes").succeeds();
    shell(2).run("put", "n0", "alone", "--namespace", "busy").succeeds();
    assertThat(clients.get(1).admin().namespace("busy").units().status().units()).hasSize(2);
  }

  @Test
  void anInvalidationAndATieReachTheOtherUnitsCache() {
    link("rows", 1);
    shell(0).run("namespace", "create", "pages", "--engine", "mdb").succeeds();
    shell(0).run("unit", "link", "pages", "--to", at(1)).succeeds();
    shell(1).run("namespace", "set", "pages", "--tied-to", "rows").succeeds();
    Namespace<String, String> cache = clients.get(1).namespace("pages");
    cache.putAll(Map.of("invalidated", "1", "tied", "1", "deleted", "1"));

    clients.get(0).namespace("pages").delete("deleted");
    clients.get(0).namespace("pages").invalidate("invalidated");
    clients.get(0).namespace("rows").put("tied", "2");

    await()
        .atMost(PATIENCE)
        .until(() ->
            cache
                .getAll(List.of("invalidated", "tied", "deleted"))
                .keySet()
                .equals(Set.of("deleted")));
    shell(0).run("namespace", "set", "rows", "--tied-to", "rows").fails(2, "only an mdb namespace");
  }

  @Test
  void theExampleInTheDocsRunsWithTheHomeInItsSecondUnit(@TempDir Path scratch) throws Exception {
    shell(1).run("unit", "link", "default", "--to", at(0)).succeeds();

    Examples.run(
        "docs/units.md", scratch, Map.of("127.0.0.1:7400", at(0), "127.0.0.1:7403", at(1)));
  }

  private static List<Long> expectedCounts(long round) {
    return LongStream.range(0, 64).map(i -> 4 * (round - 1) + i % 4 + 1).boxed().toList();
  }

  private static void writeEveryType(Namespace<String, String> data, String prefix) {
    data.putAll(
        IntStream.range(0, 3_000).boxed().collect(toMap(i -> prefix + i, i -> "v".repeat(i))));
    data.put(prefix + ":text", "a", HOUR);
    data.put(prefix + ":brief", "a", Ttl.of(Duration.ofMillis(1)));
    data.subKeys(prefix + ":hash").put("field", "b", Ttl.of(Duration.ofHours(2)));
    data.list(prefix + ":list").addAll(List.of("c", "d"));
    data.set(prefix + ":set").add("e");
    data.sortedSet(prefix + ":zset").put("f", 1.5);
    data.hide(prefix + 1);
  }

  private void link(String name, int target) {
    shell(0).run("namespace", "create", name).succeeds();
    shell(0).run("unit", "link", name, "--to", at(target)).succeeds();
  }

  private void awaitEqual(String name) {
    await().atMost(PATIENCE).until(() -> shell(0).run("unit", "verify", name).exit() == 0);
  }

  private String at(int unit) {
    return units.get(unit).addresses();
  }

  private Jedis redis(int unit, String namespace) {
    Jedis redis = new Jedis(units.get(unit).resp(0).host(), units.get(unit).resp(0).port(), 30_000);
    redis.sendCommand(Protocol.Command.SELECT, namespace);
    return redis;
  }

  private Shell shell(int unit) {
    return new Shell(at(unit));
  }
}
