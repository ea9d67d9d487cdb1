package dev.cairn.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.cluster.HotKey;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.ZoneRead;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;

class HotKeysTest extends OnOneCluster {
  private static final String LARGE = "x".repeat(64 << 10);
  private static final Duration PATIENCE = Duration.ofSeconds(40);

  @Override
  protected int nodes() {
    return 3;
  }

  @Test
  void aLargeHotValueIsSpreadStaysCurrentSurvivesANodeAndCools() {
    String key = "phone\u001b[2J";
    try (Cairn cairn = Cairn.connect(cluster.addresses());
        Cairn other = Cairn.connect(cluster.addresses())) {
      Namespace<String, String> data = cairn.namespace("default");
      Namespace<String, String> writer = other.namespace("default");
      writer.put(key, LARGE);
      HotKey hot = heat(cairn, key, () -> data.get(key), found -> found.zone().size() == 3);
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(1))
          .until(() -> {
            IntStream.range(0, 300).forEach(_ -> data.get(key));
            return shell
                .run("hot")
                .succeeds()
                .matches("(?s).*default .* 1,2,3 +phone\\\\u001b\\[2J\n");
          });

      int victim = hot.leader() % 3;
      for (int round = 0; round < 6; round++) {
        if (round == 3) {
          cluster.kill(victim);
        }
        writer.put(key, round + LARGE);
        for (int i = 0; i < 100; i++) {
          assertThat(data.get(key).orElseThrow().value()).startsWith(round + "x");
        }
      }
      writer.delete(key);
      assertThat(data.get(key)).isEmpty();

      assertThat(cairn.admin().hotKeys().unanswered()).containsExactly(victim + 1);
      cluster.start(victim);
      cluster.awaitHealthy();
      await().atMost(PATIENCE).until(() -> shell.run("hot").succeeds().equals("No key is hot.\n"));
    }
  }

  @Test
  void aLocalCacheFetchesAValueOnlyWhenItHasChangedAndHandsOutCopies() {
    try (Cairn cairn = Cairn.builder().localCache(1 << 20).connect(cluster.addresses())) {
      Namespace<String, byte[]> data = cairn.namespace("default", Codec.utf8(), Codec.bytes());
      data.put("local", new byte[64 << 10]);
      data.get("local").orElseThrow().value()[0] = 1;

      heat(cairn, "local", () -> data.get("local"), found -> found.bytes() < found.reads());

      assertThat(data.get("local").orElseThrow().value()[0]).isZero();
      shell.run("put", "local", "new", "--ttl", "2s").succeeds();
      assertThat(data.get("local").map(Entry::value).orElse(new byte[3])).hasSize(3);
      await().atMost(PATIENCE).until(() -> data.get("local").isEmpty());
    }
  }

  @Test
  void anOperatorTurnsTheCacheOfARunningClientOnAndOff() {
    shell.run("namespace", "create", "catalog", "--max-staleness", "1h").succeeds();
    try (Cairn cairn = Cairn.connect(cluster.addresses())) {
      Namespace<String, String> data = cairn.namespace("catalog");
      for (String value : List.of("0", "1")) {
        data.put("k", value);
        assertThat(data.get("k").orElseThrow().value()).isEqualTo(value);
      }

      shell.run("namespace", "set", "catalog", "--local-cache").succeeds();
      data.get("k");
      data.get("k");
      data.put("k", "2");

      assertThat(data.get("k").orElseThrow().value()).isEqualTo("1");
      assertThat(data.pipeline().get("k").join().orElseThrow().value()).isEqualTo("2");
      assertThat(data.update("k", value -> value + "!").orElseThrow().value()).isEqualTo("2!");
      shell.run("namespace", "set", "catalog", "--no-local-cache").succeeds();
      await()
          .atMost(Duration.ofSeconds(10))
          .until(() -> data.get("k").orElseThrow().value().equals("2!"));
    }
  }

  @Test
  void aProxyAnswersFromItsCopyAndKeepsAPipelineInOrder() {
    try (Cairn cairn = Cairn.connect(cluster.addresses());
        Jedis redis = new Jedis(cluster.resp(0).host(), cluster.resp(0).port(), 30_000)) {
      redis.set("query", LARGE);
      heat(cairn, "query", () -> redis.get("query"), found -> found.bytes() < found.reads());

      var appends =
          CompletableFuture.runAsync(() ->
              IntStream.range(0, 200)
                  .forEach(_ -> cairn.namespace("default").append("query", "y")));
      List<Response<?>> replies = new ArrayList<>();
      try (Pipeline pipeline = redis.pipelined()) {
        for (int i = 1; i <= 300; i++) {
          replies.add(i % 10 == 0 ? pipeline.append("query", "y") : pipeline.strlen("query"));
          replies.add(pipeline.get("query"));
        }
      }

      appends.join();
      assertThat(
              replies.stream()
                  .map(reply ->
                      reply.get() instanceof String value
                          ? value.length()
                          : ((Long) reply.get()).intValue())
                  .toList())
          .isSorted();
    }
  }

  /** With no local cache, an old value can only have come from a copy on a node. */
  @Test
  void zonesAndProxiesGiveOldValuesOnlyWhileAllowedAndNeverUnderWatch()
      throws InterruptedException {
    shell.run("namespace", "create", "db1", "--max-staleness", "1h").succeeds();
    try (Cairn cairn = Cairn.connect(cluster.addresses());
        Jedis redis = new Jedis(cluster.resp(1).host(), cluster.resp(1).port(), 30_000)) {
      Namespace<String, String> data = cairn.namespace("db1");
      redis.select(1);
      for (Supplier<String> reader :
          List.<Supplier<String>>of(
              () -> data.get("old").orElseThrow().value(), () -> redis.get("old"))) {
        await()
            .atMost(PATIENCE)
            .pollInterval(Duration.ofMillis(1))
            .until(() -> {
              String value = System.nanoTime() + LARGE;
              data.put("old", value);
              return Stream.generate(reader).limit(300).filter(read -> !read.equals(value)).count()
                  > 0;
            });
      }

      data.put("old", "new");
      redis.watch("old");
      assertThat(redis.get("old")).isEqualTo("new");
      redis.unwatch();
      shell.run("namespace", "set", "db1", "--max-staleness", "0s").succeeds();
      data.put("old", "newer");
      Thread.sleep(3_100);
      assertThat(redis.get("old")).isEqualTo("newer");
    }
  }

  @Test
  void aZoneOutlivesCountsThatWouldOverflow() {
    shell.run("put", "counted", "v").succeeds();
    var read =
        new ZoneRead(
            NamespaceInfo.DEFAULT_ID,
            new Read.Shared(
                Read.Get.of("counted".getBytes(UTF_8)), 0, false, Long.MAX_VALUE, 0, 0));
    try (Network network = new Network("test", 1);
        Link node = new Link(network, cluster.address(0), Hello.anonymous())) {
      await()
          .atMost(PATIENCE)
          .ignoreExceptions()
          .untilAsserted(() ->
              assertThat(
                      Stream.generate(() -> node.call(ZoneRead.METHOD, read, 2_000))
                          .limit(3)
                          .toList())
                  .allMatch(reply -> reply.join().results().get(0) instanceof Result.Found));
    }
  }

  /** Reads a key until its leader lists it as wanted. */
  private static HotKey heat(Cairn cairn, String key, Runnable read, Predicate<HotKey> wanted) {
    return await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              IntStream.range(0, 100).forEach(_ -> read.run());
              return cairn.admin().hotKeys().keys().stream()
                  .filter(hot -> new String(hot.key(), UTF_8).equals(key) && wanted.test(hot))
                  .findAny();
            },
            Optional::isPresent)
        .orElseThrow();
  }
}
