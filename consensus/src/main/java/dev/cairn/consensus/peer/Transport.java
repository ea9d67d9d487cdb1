package dev.cairn.consensus.peer;

import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Method;
import java.util.concurrent.CompletableFuture;

/** Calls to the nodes of the cluster, this one included. Failures are {@link CallException}s. */
public interface Transport {
  /** Calls to one node are sent in the order made, and the request is encoded before returning. */
  <Q, R> CompletableFuture<R> call(int node, Method<Q, R> method, Q request, long timeoutMillis);

  /** As {@link #call}, on a second connection, where large replies delay no heartbeat. */
  <Q, R> CompletableFuture<R> callBulk(
      int node, Method<Q, R> method, Q request, long timeoutMillis);
}
