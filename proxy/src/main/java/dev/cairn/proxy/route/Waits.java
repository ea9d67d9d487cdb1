package dev.cairn.proxy.route;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.client.Gateway;
import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import io.netty.channel.EventLoop;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * The pops that wait, first come first served. However many wait for a key, one read waits at its
 * leader, and as many are woken as it has elements. Owned by one event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each step starts the next, whatever came of it.
public final class Waits {
  static final int MAX_KEYS = 20_000;

  private static final long RETRY_MILLIS = 100;

  private record Awaited(Database database, ByteBuffer key, KeyType type) {}

  private final Map<Awaited, Set<BlockingPop>> queues = new HashMap<>();
  private final Gateway gateway;
  private final EventLoop loop;

  Waits(Gateway gateway, EventLoop loop) {
    this.gateway = gateway;
    this.loop = loop;
  }

  boolean haveRoomFor(int keys) {
    return queues.size() + keys <= MAX_KEYS;
  }

  /** Gives what takes the pop off its queues again. */
  Runnable join(
      BlockingPop pop, Database database, List<byte[]> keys, KeyType type, long timeoutMillis) {
    List<Set<BlockingPop>> joined = new ArrayList<>();
    for (byte[] key : keys) {
      Awaited awaited = new Awaited(database, ByteBuffer.wrap(key), type);
      boolean isNew = !queues.containsKey(awaited);
      Set<BlockingPop> queue = queues.computeIfAbsent(awaited, _ -> new LinkedHashSet<>());
      queue.add(pop);
      joined.add(queue);
      if (isNew) {
        watch(awaited, new Read.Await(key, type), queue, gateway.open(database.id));
      }
    }
    Future<?> timer =
        timeoutMillis == 0 ? null : loop.schedule(pop::giveUp, timeoutMillis, MILLISECONDS);
    return () -> {
      joined.forEach(queue -> queue.remove(pop));
      if (timer != null) {
        timer.cancel(false);
      }
    };
  }

  private void watch(
      Awaited awaited, Read.Await read, Set<BlockingPop> queue, Gateway.Route route) {
    if (queue.isEmpty()) {
      queues.remove(awaited);
      return;
    }
    Runnable again = () -> watch(awaited, read, queue, route);
    route
        .ask(read)
        .whenComplete((result, _) -> {
          if (result instanceof Result.Counted key) {
            wake(queue, key.applied() ? key.value() : 0).thenRun(again);
          } else {
            // Each pop meets a refusal for itself.
            wake(queue, result instanceof Result.Refused ? queue.size() : 0);
            loop.schedule(again, RETRY_MILLIS, MILLISECONDS);
          }
        });
  }

  private static CompletableFuture<Void> wake(Set<BlockingPop> queue, long count) {
    List<BlockingPop> first =
        queue.stream().limit(count).toList(); // One that fails leaves at once.
    return CompletableFuture.allOf(
        first.stream().map(BlockingPop::attempt).toArray(CompletableFuture<?>[]::new));
  }
}
