package dev.cairn.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.data.Read;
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
 * One I/O thread's calls to hot zones. It takes a key's nodes in turn. One that fails is shunned
 * until it has answered a read for which nobody waits.
 */
final class Zones {
  private static final long ATTEMPT_MILLIS = 1_000;
  private static final long PROBE_NANOS = SECONDS.toNanos(2);

  /** When each node that is shunned was last tried. */
  private final Map<Integer, Long> shunned = new HashMap<>();

  private final Cluster cluster;
  private int turn = ThreadLocalRandom.current().nextInt();

  Zones(Cluster cluster) {
    this.cluster = cluster;
  }

  /** The next node's reply, or null if there is none, with time left to ask the leader. */
  CompletableFuture<Reply.@Nullable Served> ask(ZoneRead read, long deadlineNanos) {
    List<Integer> nodes = new ArrayList<>(cluster.routes().map().hotZone(read.read().slot()));
    nodes.removeIf(node -> isShunned(node, read));
    if (nodes.isEmpty()) {
      return CompletableFuture.supplyAsync(() -> null, cluster.loop());
    }
    return call(
        nodes.get(Math.floorMod(turn++, nodes.size())),
        read,
        Math.min(ATTEMPT_MILLIS, NANOSECONDS.toMillis(deadlineNanos - System.nanoTime()) / 2));
  }

  private boolean isShunned(int node, ZoneRead read) {
    Long triedNanos = shunned.get(node);
    if (triedNanos != null && System.nanoTime() - triedNanos > PROBE_NANOS) {
      shunned.put(node, System.nanoTime());
      var probe = new Read.Shared(read.read().get(), read.read().version(), true, 0, 0, 0);
      var _ = call(node, new ZoneRead(read.namespace(), probe), ATTEMPT_MILLIS);
    }
    return triedNanos != null;
  }

  private CompletableFuture<Reply.@Nullable Served> call(int node, ZoneRead read, long millis) {
    return cluster
        .call(node, ZoneRead.METHOD, read, millis)
        .whenComplete(
            (_, error) -> shunned.compute(node, (_, _) -> error == null ? null : System.nanoTime()))
        .exceptionally(_ -> null);
  }
}
