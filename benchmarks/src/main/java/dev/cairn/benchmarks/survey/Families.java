package dev.cairn.benchmarks.survey;

import dev.cairn.benchmarks.redis.Daemons;
import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Table;
import dev.cairn.client.Cairn;
import dev.cairn.client.Namespace;
import dev.cairn.client.Range;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/**
 * Times a command of each family, from threads that each wait for their answer: through one Java
 * client, and through a connection each to Cairn's proxy, to Kvrocks and to Valkey.
 */
final class Families {
  private static final int KEYS = 100_000;
  private static final int COLLECTIONS = 1_000;
  private static final String VALUE = text(100);
  private static final Duration RUN = Duration.ofMillis(1_500);

  /** The same work through each interface, on the key or element of some number. */
  private record Call(
      String name,
      int keys,
      ObjIntConsumer<Namespace<String, String>> java,
      ObjIntConsumer<Jedis> redis) {}

  private Families() {}

  static Table time(LocalCluster cluster, Path directory) throws IOException, InterruptedException {
    Table table = new Table("A SECOND", "CLIENTS", "JAVA", "REDIS PROTOCOL", "KVROCKS", "VALKEY");
    try (Cairn cairn = Cairn.connect(cluster.addresses());
        Daemons peers = new Daemons(directory)) {
      Namespace<String, String> data = cairn.namespace(NamespaceInfo.DEFAULT);
      List<Address> servers = List.of(cluster.resp(0), peers.kvrocks(), peers.valkeyWithReplicas());
      for (Call call : calls()) { // For the JIT compilers.
        perSecond(call, 8, data);
        perSecond(call, 8, servers.getFirst());
      }
      for (Call call : calls()) {
        for (int clients : List.of(64, 1)) {
          List<Object> row =
              new ArrayList<>(List.of(call.name, clients, perSecond(call, clients, data)));
          servers.forEach(server -> row.add(perSecond(call, clients, server)));
          table.add(row.toArray());
        }
      }
    }
    return table;
  }

  /** Each read follows the write that gives it something to find. */
  private static List<Call> calls() {
    List<Call> calls =
        new ArrayList<>(
            List.of(
                new Call(
                    "add to a counter",
                    KEYS,
                    (data, n) -> data.counter("n" + n).add(1),
                    (redis, n) -> redis.incr("n" + n)),
                new Call(
                    "put with a TTL",
                    KEYS,
                    (data, n) -> data.put("t" + n, VALUE, Ttl.of(Duration.ofHours(1))),
                    (redis, n) -> redis.set("t" + n, VALUE, SetParams.setParams().ex(3_600))),
                new Call(
                    "two puts at once",
                    KEYS,
                    (data, n) ->
                        data.batch().put("{" + n + "}a", VALUE).put("{" + n + "}b", VALUE).run(),
                    (redis, n) -> redis.mset("{" + n + "}a", VALUE, "{" + n + "}b", VALUE)),
                new Call(
                    "hash put",
                    KEYS,
                    (data, n) -> data.subKeys(key("h", n)).put("f" + n, VALUE),
                    (redis, n) -> redis.hset(key("h", n), "f" + n, VALUE)),
                new Call(
                    "hash get",
                    KEYS,
                    (data, n) -> data.subKeys(key("h", n)).get("f" + n),
                    (redis, n) -> redis.hget(key("h", n), "f" + n)),
                new Call(
                    "whole hash",
                    KEYS,
                    (data, n) -> data.subKeys(key("h", n)).range(Range.all(), 100),
                    (redis, n) -> redis.hgetAll(key("h", n))),
                new Call(
                    "list add",
                    KEYS,
                    (data, n) -> data.list(key("l", n)).addLast(VALUE),
                    (redis, n) -> redis.rpush(key("l", n), VALUE)),
                new Call(
                    "list range of 10",
                    KEYS,
                    (data, n) -> data.list(key("l", n)).range(0, 9),
                    (redis, n) -> redis.lrange(key("l", n), 0, 9)),
                new Call(
                    "set add",
                    KEYS,
                    (data, n) -> data.set(key("s", n)).add("m" + n),
                    (redis, n) -> redis.sadd(key("s", n), "m" + n)),
                new Call(
                    "set contains",
                    KEYS,
                    (data, n) -> data.set(key("s", n)).contains("m" + n),
                    (redis, n) -> redis.sismember(key("s", n), "m" + n)),
                new Call(
                    "sorted set add to a score",
                    KEYS,
                    (data, n) -> data.sortedSet(key("z", n)).add("m" + n, n),
                    (redis, n) -> redis.zincrby(key("z", n), n, "m" + n)),
                new Call(
                    "sorted set rank",
                    KEYS,
                    (data, n) -> data.sortedSet(key("z", n)).rank("m" + n),
                    (redis, n) -> redis.zrank(key("z", n), "m" + n))));
    for (int bytes : List.of(16, 1 << 10, 1 << 20)) {
      String value = text(bytes);
      int keys = Math.min(KEYS / 10, (64 << 20) / bytes);
      calls.add(
          new Call(
              "put " + Units.formatBytes(bytes),
              keys,
              (data, n) -> data.put(bytes + ":" + n, value),
              (redis, n) -> redis.set(bytes + ":" + n, value)));
      calls.add(
          new Call(
              "get " + Units.formatBytes(bytes),
              keys,
              (data, n) -> data.get(bytes + ":" + n),
              (redis, n) -> redis.get(bytes + ":" + n)));
    }
    return calls;
  }

  private static String perSecond(Call call, int clients, Namespace<String, String> data) {
    return perSecond(call.keys, Collections.nCopies(clients, data), call.java);
  }

  private static String perSecond(Call call, int clients, Address server) {
    List<Jedis> connections =
        Stream.generate(() -> Daemons.connect(server)).limit(clients).toList();
    try {
      return perSecond(call.keys, connections, call.redis);
    } finally {
      connections.forEach(Jedis::close);
    }
  }

  private static <C> String perSecond(int keys, List<C> clients, ObjIntConsumer<C> call) {
    long startNanos = System.nanoTime();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<CompletableFuture<Long>> counts =
          clients.stream()
              .map(client ->
                  CompletableFuture.supplyAsync(
                      () -> {
                        long count = 0;
                        for (; System.nanoTime() - startNanos < RUN.toNanos(); count++) {
                          call.accept(client, ThreadLocalRandom.current().nextInt(keys));
                        }
                        return count;
                      },
                      threads))
              .toList();
      return Figures.whole(
          1e9
              * (double) counts.stream().mapToLong(CompletableFuture::join).sum()
              / (double) (System.nanoTime() - startNanos));
    }
  }

  private static String key(String family, int number) {
    return family + number % COLLECTIONS;
  }

  private static String text(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes).substring(0, length);
  }
}
