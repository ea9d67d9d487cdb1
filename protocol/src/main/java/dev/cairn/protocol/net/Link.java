package dev.cairn.protocol.net;

import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Calls to one address, over a connection that is made when needed and again after it breaks. Calls
 * are sent in the order made. Thread-safe; its state belongs to one event loop, where every call
 * completes exactly once, and never before {@link #call} has returned to a caller on that loop.
 */
public final class Link implements AutoCloseable {
  private final Network network;
  private final EventLoop loop;
  private final Address address;
  private final Hello hello;
  private final AtomicInteger callIds = new AtomicInteger();
  private @Nullable Connection connection;
  private boolean closed;

  public Link(Network network, Address address, Hello hello) {
    this.network = network;
    this.loop = network.loop();
    this.address = address;
    this.hello = hello;
  }

  public Address address() {
    return address;
  }

  /** Encodes the request at once and sends it. The result fails with a {@link CallException}. */
  public <Q, R> CompletableFuture<R> call(Method<Q, R> method, Q request, long timeoutMillis) {
    Call<R> call = Call.of(method, callIds.incrementAndGet(), request, timeoutMillis);
    if (!onLoop(() -> start(call))) {
      call.fail(closed());
    }
    return call.result();
  }

  @Override
  public void close() {
    onLoop(() -> {
      closed = true;
      if (connection != null) {
        connection.breakOff(Fault.UNREACHABLE, "the connection was closed");
      }
    });
  }

  private void start(Call<?> call) {
    if (closed || loop.isShuttingDown()) {
      call.fail(closed());
      return;
    }
    if (connection == null || connection.isSpent()) {
      connection = new Connection(loop, address, network.tls());
      connection.open(network, hello);
    }
    connection.start(call);
  }

  private boolean onLoop(Runnable task) {
    try {
      loop.execute(task);
      return true;
    } catch (RejectedExecutionException e) {
      return false;
    }
  }

  private CallException closed() {
    return new CallException(Fault.UNREACHABLE, "the connection to " + address + " is closed");
  }
}
