package dev.cairn.benchmarks.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import dev.cairn.benchmarks.program.Spare;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Cairn;
import dev.cairn.client.Namespace;
import dev.cairn.client.Range;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.key.Slots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** Very many connections, and very large collections. */
final class Extremes {
  private static final int CONNECTIONS = 5_000;
  private static final int ELEMENTS = 1_000_000;
  private static final int PAGE = 1_000;
  private static final int PROBES = 1_000;

  private Extremes() {}

  /** Counts, on Linux, the sockets that the proxy's node holds while every client is connected. */
  static String connections(LocalCluster cluster) throws IOException {
    List<Jedis> clients = new ArrayList<>();
    try {
      long before = sockets(cluster.pid(0));
      for (int i = 0; i < CONNECTIONS; i++) {
        clients.add(Daemons.connect(cluster.resp(0)));
        clients.get(i).set("client" + i, "" + i);
      }
      long served =
          IntStream.range(0, CONNECTIONS)
              .filter(i -> clients.get(i).get("client" + i).equals("" + i))
              .count();
      return "%d clients served; the node's other sockets, for Raft too, went from %d to %d"
          .formatted(served, before, sockets(cluster.pid(0)) - CONNECTIONS);
    } finally {
      clients.forEach(Jedis::close);
    }
  }

  /** Fills one slot of a cluster with a spare node, and moves its shard there. */
  static List<String> collections(LocalCluster cluster) {
    List<String> lines = new ArrayList<>();
    try (Jedis redis = Daemons.connect(cluster.resp(0));
        Cairn cairn = Cairn.connect(cluster.addresses())) {
      lines.add(fill("list", page -> redis.rpush("{big}list", page.toArray(String[]::new))));
      lines.add(fill("set", page -> redis.sadd("{big}set", page.toArray(String[]::new))));
      lines.add(
          fill(
              "sorted set",
              page ->
                  redis.zadd(
                      "{big}sorted",
                      page.stream()
                          .collect(toMap(identity(), member -> (double) member.hashCode())))));
      lines.add(
          fill(
              "hash",
              page ->
                  redis.hset("{big}hash", page.stream().collect(toMap(identity(), identity())))));
      lines.add(probe(redis));

      int spare = Spare.join(cluster, cairn);
      int slot = Slots.of("big".getBytes(UTF_8));
      ClusterStatus.Shard shard = cairn.admin().status().shardAt(slot);
      cairn.admin().placement().move(shard.id(), shard.group().leader(), spare);
      Spare.awaitStatus(
          cairn,
          status ->
              status.operations().isEmpty()
                  && status.shardAt(slot).group().replicas().contains(spare));
      cairn.admin().placement().transferLeader(shard.id(), spare);
      Spare.awaitStatus(cairn, status -> status.shardAt(slot).group().leader() == spare);

      lines.add("after a move, from the new replica: " + probe(redis));
      Namespace<String, String> data = cairn.namespace("default");
      lines.add(
          "elements read in pages: "
              + List.of(
                  data.list("{big}list").stream().count(),
                  data.set("{big}set").stream().count(),
                  data.sortedSet("{big}sorted").stream().count(),
                  data.subKeys("{big}hash").stream(Range.all()).count()));
      lines.add(
          "LRANGE 0 -1: "
              + redis.lrange("{big}list", 0, -1).size()
              + "; replicas agree: "
              + cairn.admin().verify(shard.id()).agree());
    }
    return lines;
  }

  private static String fill(String type, Consumer<List<String>> add) {
    long startNanos = System.nanoTime();
    for (int first = 0; first < ELEMENTS; first += PAGE) {
      add.accept(IntStream.range(first, first + PAGE).mapToObj(Extremes::element).toList());
    }
    return "%s of a million filled in %.1f s"
        .formatted(type, (double) (System.nanoTime() - startNanos) / 1e9);
  }

  /** In no order, as is worst for a tree. */
  private static String element(int number) {
    return "e" + Integer.toHexString(number * 0x9e3779b1);
  }

  private static String probe(Jedis redis) {
    return time("LINDEX", at -> element(at).equals(redis.lindex("{big}list", at)))
        + "; "
        + time("ZRANK", at -> redis.zrank("{big}sorted", element(at)) != null);
  }

  private static String time(String name, IntPredicate read) {
    double[] millis =
        new Random(1)
            .ints(PROBES, ELEMENTS / 4, 3 * ELEMENTS / 4)
            .mapToDouble(at -> {
              long startNanos = System.nanoTime();
              if (!read.test(at)) {
                throw new IllegalStateException(name + " is wrong at " + at);
              }
              return (double) (System.nanoTime() - startNanos) / 1e6;
            })
            .sorted()
            .toArray();
    return "%s median %.2f ms, p99 %.2f ms"
        .formatted(name, millis[PROBES / 2], millis[PROBES * 99 / 100]);
  }

  private static long sockets(long pid) throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc", "" + pid, "fd"))) {
      return open.filter(
              file -> {
                try {
                  return Files.readSymbolicLink(file).toString().startsWith("socket:");
                } catch (IOException closedMeanwhile) {
                  return false;
                }
              })
          .count();
    }
  }
}
