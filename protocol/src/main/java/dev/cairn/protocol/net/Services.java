package dev.cairn.protocol.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.cairn.protocol.wire.MalformedException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a node answers, and as whom. Thread-safe: it fills in as the node starts. */
public final class Services {
  private record Identity(String clusterId, int nodeId) {}

  private record Service<Q, R>(Method<Q, R> method, Function<Q, CompletableFuture<R>> handler) {
    CompletableFuture<byte[]> serve(byte[] payload, Gate.Pass pass) {
      Q request;
      try {
        request = method.request().decode(payload, Frames.MAX_ELEMENTS);
      } catch (MalformedException e) {
        throw new CallException(Fault.INVALID, String.valueOf(e.getMessage()));
      }
      return pass.serve(method, request, handler).thenApply(method.reply()::encode);
    }
  }

  private final Map<Integer, Service<?, ?>> services = new ConcurrentHashMap<>();
  private final Gate gate;
  private volatile Identity identity = new Identity("", 0);

  /** Services for anybody. */
  public Services() {
    this(Gate.OPEN);
  }

  public Services(Gate gate) {
    this.gate = gate;
  }

  /** Serves {@code method}. The handler runs on the connection's event loop. */
  public <Q, R> void register(Method<Q, R> method, Function<Q, CompletableFuture<R>> handler) {
    if (services.putIfAbsent(method.id(), new Service<>(method, handler)) != null) {
      throw new IllegalStateException("method " + method.id() + " is already served");
    }
  }

  /** Puts something around the handler of a method that is served. */
  @SuppressWarnings("unchecked") // A handler is registered with its method.
  public <Q, R> void wrap(
      Method<Q, R> method, UnaryOperator<Function<Q, CompletableFuture<R>>> wrapper) {
    services.compute(
        method.id(),
        (_, old) ->
            new Service<>(method, wrapper.apply(((Service<Q, R>) requireNonNull(old)).handler)));
  }

  /** From now on, callers that expect this cluster and node are let in. */
  public void identify(String clusterId, int nodeId) {
    identity = new Identity(clusterId, nodeId);
  }

  /**
   * Lets a caller in, or fails with a {@link CallException}. A stranger learns nothing of the
   * cluster.
   */
  CompletableFuture<Gate.Pass> admit(Hello hello, @Nullable Subject subject) {
    if (hello.protocol() != Hello.PROTOCOL) {
      return failedFuture(
          new CallException(
              Fault.INVALID, "it speaks protocol " + Hello.PROTOCOL + ", not " + hello.protocol()));
    }
    return gate.admit(hello, subject)
        .thenApply(pass -> {
          check(hello);
          return pass;
        });
  }

  /** Throws unless this node is the one that {@code hello} asks for. */
  private void check(Hello hello) {
    Identity self = identity;
    if (hello.clusterId().isEmpty() && hello.callerNode() == 0) {
      return;
    } else if (self.clusterId.isEmpty()) {
      throw new CallException(Fault.UNAVAILABLE, "it is not part of a cluster yet");
    } else if (!self.clusterId.equals(hello.clusterId())) {
      throw new CallException(Fault.STRANGER, "it belongs to another cluster, " + self.clusterId);
    } else if (hello.targetNode() != 0 && hello.targetNode() != self.nodeId) {
      throw new CallException(
          Fault.STRANGER, "it is node " + self.nodeId + ", not node " + hello.targetNode());
    }
  }

  /** Makes a call from within the node, with no encoding. */
  @SuppressWarnings("unchecked") // A handler is registered with its method.
  public <Q, R> CompletableFuture<R> call(Method<Q, R> method, Q request) {
    return with(method.id(), service -> ((Service<Q, R>) service).handler.apply(request));
  }

  /** The node's id, or 0 while it has none. */
  public int nodeId() {
    return identity.nodeId;
  }

  CompletableFuture<byte[]> serve(int methodId, byte[] payload, Gate.Pass pass) {
    return with(methodId, service -> service.serve(payload, pass));
  }

  private <T> CompletableFuture<T> with(
      int methodId, Function<Service<?, ?>, CompletableFuture<T>> use) {
    Service<?, ?> service = services.get(methodId);
    try {
      if (service == null) {
        throw new CallException(
            Fault.UNAVAILABLE,
            identity.clusterId.isEmpty()
                ? "the node is waiting for its cluster to form"
                : "the node does not serve this call");
      }
      return use.apply(service);
    } catch (RuntimeException e) {
      return failedFuture(e);
    }
  }
}
