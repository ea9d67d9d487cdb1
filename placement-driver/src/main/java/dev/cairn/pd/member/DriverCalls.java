package dev.cairn.pd.member;

import dev.cairn.consensus.peer.Transport;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls to whichever node leads the placement driver. Thread-safe. */
final class DriverCalls {
  /** Below the time that a client gives one attempt, so that it hears why. */
  private static final long TIMEOUT_MILLIS = 2_000;

  private final KnownMap map;
  private final Replicas replicas;
  private final Transport transport;
  private final AtomicInteger turn = new AtomicInteger();

  DriverCalls(KnownMap map, Replicas replicas, Transport transport) {
    this.map = map;
    this.replicas = replicas;
    this.transport = transport;
  }

  /** Makes one attempt. After a failure the next call tries another member. */
  <Q, R> CompletableFuture<R> call(Method<Q, R> method, Q request) {
    List<ReplicaId> members = map.get().drivers().voters();
    int attempt = turn.get();
    int node =
        replicas
            .leaderHints()
            .getOrDefault(
                ClusterMap.DRIVER_GROUP,
                members.get(Math.floorMod(attempt, members.size())).node());
    return transport
        .call(node, method, request, TIMEOUT_MILLIS)
        .exceptionally(error -> {
          CallException failure = CallException.from(error);
          if (failure.fault() == Fault.BUSY) {
            throw failure;
          }
          turn.compareAndSet(attempt, attempt + 1);
          throw new CallException(
              failure.fault() == Fault.UNKNOWN ? Fault.UNKNOWN : Fault.UNAVAILABLE,
              "the placement driver has no leader within reach");
        });
  }
}
