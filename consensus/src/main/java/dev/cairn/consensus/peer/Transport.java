package dev.cairn.consensus.peer;

import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Method;
import java.util.concurrent.CompletableFuture;

/** Calls to the nodes of the cluster, this one included. Failures are {@link CallException}s. */
public interface Transport {
  /** Each has a connection of its own, so that large messages delay no heartbeat. */
  enum Traffic {
    CONTROL,
    ENTRIES,
    SNAPSHOTS
  }

  /** Encodes the request before returning. Calls on one connection are sent in the order made. */
  <Q, R> CompletableFuture<R> call(
      int node, Traffic traffic, Method<Q, R> method, Q request, long timeoutMillis);

  default <Q, R> CompletableFuture<R> call(
      int node, Method<Q, R> method, Q request, long timeoutMillis) {
    return call(node, Traffic.CONTROL, method, request, timeoutMillis);
  }
}
