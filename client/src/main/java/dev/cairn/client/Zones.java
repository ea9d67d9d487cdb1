package dev.cairn.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.ZoneRead;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One I/O thread's calls to hot zones. It takes a key's nodes in turn, and shuns those that fail.
 */
final class Zones {
  private static final long ATTEMPT_MILLIS = 1_000;
  private static final long SHUN_NANOS = SECONDS.toNanos(5);

  private final Map<Integer, Long> shunnedUntilNanos = new HashMap<>();
  private final Cluster cluster;
  private int turn = ThreadLocalRandom.current().nextInt();

  Zones(Cluster cluster) {
    this.cluster = cluster;
  }

  /** The next node's reply, or null if there is none, with time left to ask the leader. */
  CompletableFuture<Reply.@Nullable Served> ask(ZoneRead read, long deadlineNanos) {
    long nowNanos = System.nanoTime();
    shunnedUntilNanos.values().removeIf(until -> nowNanos - until >= 0);
    List<Integer> nodes = new ArrayList<>(cluster.routes().map().hotZone(read.read().slot()));
    nodes.removeAll(shunnedUntilNanos.keySet());
    if (nodes.isEmpty()) {
      return CompletableFuture.supplyAsync(() -> null, cluster.loop());
    }
    int node = nodes.get(Math.floorMod(turn++, nodes.size()));
    long millis = Math.min(ATTEMPT_MILLIS, NANOSECONDS.toMillis(deadlineNanos - nowNanos) / 2);
    return cluster
        .call(node, ZoneRead.METHOD, read, millis)
        .handle(
            (reply, error) -> {
              if (error != null) {
                shunnedUntilNanos.put(node, System.nanoTime() + SHUN_NANOS);
              }
              return reply;
            });
  }
}
