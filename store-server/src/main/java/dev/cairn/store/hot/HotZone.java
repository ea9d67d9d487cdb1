package dev.cairn.store.hot;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.client.CairnException;
import dev.cairn.client.Gateway;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.ZoneRead;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.net.Tls;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A store's copies of hot keys, whichever shards it holds. Thread-safe; its state is one loop's.
 */
public final class HotZone implements AutoCloseable {
  /** A reader asks the leader itself after so long. */
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private static final long MAX_BYTES = 64 << 20;

  private final Network network;
  private final Map<Integer, Gateway.Route> routes = new HashMap<>();
  private final Gateway gateway;

  /** Serves in a node whose other services are there already. */
  public HotZone(Services services, Address self, @Nullable Tls tls) {
    this.network = new Network("hot-zone", 1, tls);
    this.gateway =
        Gateway.forHotZone(
            network,
            services,
            self,
            TIMEOUT,
            Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 16));
    services.register(
        ZoneRead.METHOD,
        read -> completedFuture(read).thenComposeAsync(this::serve, network.loop()));
  }

  @Override
  public void close() {
    network.close();
  }

  private CompletableFuture<Reply.Served> serve(ZoneRead asked) {
    Set<Integer> namespaces = gateway.map().tenants().byId().keySet();
    if (!namespaces.contains(asked.namespace())) {
      throw new CallException(Fault.UNAVAILABLE, "the node does not know the namespace");
    } else if (!routes.containsKey(asked.namespace())) {
      routes.keySet().retainAll(namespaces);
    }
    Gateway.Route route = routes.computeIfAbsent(asked.namespace(), gateway::open);
    CompletableFuture<Reply.Served> reply = new CompletableFuture<>();
    route.sendOrCopy(
        asked.read(),
        new Gateway.Receiver() {
          @Override
          public void accept(Result result) {
            reply.complete(
                new Reply.Served(List.of(result), 0, 0, route.adviceOn(asked.read().get())));
          }

          @Override
          public void fail(CairnException failure) {
            reply.completeExceptionally(
                new CallException(Fault.UNAVAILABLE, String.valueOf(failure.getMessage())));
          }
        });
    return reply;
  }
}
