package dev.cairn.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The client without its threads and types, for a front end such as the Redis proxy, which serves
 * its own connections on the client's I/O thread. Applications use {@link Cairn}.
 *
 * <p>It puts no bound on what is under way. Unless said otherwise, its calls are for the I/O
 * thread.
 */
public final class Gateway {
  /** Is told once, on the I/O thread, what came of a command. It must not block. */
  public interface Receiver {
    /**
     * Takes the result.
     *
     * @param result which may be a refusal
     */
    void accept(Result result);

    /**
     * Hears that there is none.
     *
     * @param failure why
     */
    void fail(CairnException failure);
  }

  /** A way to one namespace. Writes to a slot take effect in the order sent, and so do reads. */
  public final class Route {
    private final Lanes lanes;

    private Route(int namespace) {
      this.lanes = new Lanes(dispatch, namespace);
    }

    /**
     * Sends a command, with all others of this turn of the loop.
     *
     * @param command the command
     * @param receiver is never told before this returns
     */
    public void send(Command command, Receiver receiver) {
      Request<Result> request = new Request<>(List.of(command), results -> results[0]);
      if (!sendDue) {
        sendDue = true;
        turnNanos = System.nanoTime();
        cluster.loop().execute(Gateway.this::send);
      }
      request.receiver = receiver;
      request.deadlineNanos = turnNanos + timeoutNanos + MILLISECONDS.toNanos(request.waitMillis());
      lanes.add(new Operation(request, 0, ++lastNumber));
    }
  }

  private final Cluster cluster;
  private final Dispatch dispatch;
  private final Admin admin;
  private final long timeoutNanos;
  private boolean sendDue;
  private long turnNanos;
  private long lastNumber;

  /**
   * Connects, and blocks until then.
   *
   * @param network of one loop, which becomes the I/O thread. Closing it ends the gateway
   * @param local the services of the node that this runs in, if any, which are called with no
   *     socket
   * @param seeds addresses of nodes
   * @param timeout the deadline of each command with all its retries
   */
  public Gateway(Network network, @Nullable Services local, List<Address> seeds, Duration timeout) {
    this.cluster = Cluster.connect(network, local, seeds, timeout);
    this.dispatch = new Dispatch(cluster, Request::tellReceiver, () -> sendDue, 1);
    this.admin = new Admin(new Invoker(cluster, timeout), timeout);
    this.timeoutNanos = timeout.toNanos();
  }

  /** {@return the operations on the cluster, which block and so are for other threads} */
  public Admin admin() {
    return admin;
  }

  /** {@return the cluster as last heard of, to any thread} */
  public ClusterMap map() {
    return cluster.routes().map();
  }

  /**
   * Opens a route. What is slow on one holds up no other.
   *
   * @param namespace its id
   * @return the route, which needs no closing
   */
  public Route open(int namespace) {
    return new Route(namespace);
  }

  private void send() {
    sendDue = false;
    dispatch.send();
  }
}
