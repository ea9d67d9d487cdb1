package dev.cairn.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.function.Function.identity;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.data.Advice;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.View;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.unit.Unit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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

    private Route(int namespace, @Nullable View view) {
      this.lanes = new Lanes(dispatch, namespace, view);
    }

    /**
     * As {@link #send}, from any thread.
     *
     * @param command the command
     * @return its result, which may be a refusal, on the I/O thread
     */
    public CompletableFuture<Result> ask(Command command) {
      CompletableFuture<Result> asked = new CompletableFuture<>();
      cluster
          .loop()
          .execute(() ->
              send(
                  command,
                  new Receiver() {
                    @Override
                    public void accept(Result result) {
                      asked.complete(result);
                    }

                    @Override
                    public void fail(CairnException failure) {
                      asked.completeExceptionally(failure);
                    }
                  }));
      return asked;
    }

    /**
     * Sends a command, with all others of this turn of the loop.
     *
     * @param command the command
     * @param receiver is never told before this returns
     */
    public void send(Command command, Receiver receiver) {
      lanes.queue(operation(command, receiver));
    }

    /**
     * As {@link #send}, except that a copy may answer. Such reads keep their order only among those
     * of their key.
     *
     * @param command the command
     * @param receiver is never told before this returns
     */
    public void sendOrCopy(Command command, Receiver receiver) {
      lanes.queueOrCopy(operation(command, receiver));
    }

    /**
     * Says which way {@link #sendOrCopy} would take now.
     *
     * @param command the command
     * @return whether it would go by a copy
     */
    public boolean goesByCopy(Command command) {
      return lanes.revalidator.covers(command);
    }

    /**
     * Passes on what the leader last said of a key.
     *
     * @param get of that key
     * @return the advice for a reply that answers it alone
     */
    public Advice adviceOn(Read.Get get) {
      return lanes.revalidator.adviceOn(get);
    }

    private Operation operation(Command command, Receiver receiver) {
      Request<Result> request = Request.of(command, identity());
      if (!sendDue) {
        sendDue = true;
        turnNanos = System.nanoTime();
        cluster.loop().execute(Gateway.this::send);
      }
      request.receiver = receiver;
      request.deadlineNanos = turnNanos + timeoutNanos + MILLISECONDS.toNanos(request.waitMillis());
      return new Operation(request, 0, ++lastNumber);
    }
  }

  private final Cluster cluster;
  private final Dispatch dispatch;
  private final Admin admin;
  private final long timeoutNanos;
  private boolean sendDue;
  private long turnNanos;
  private long lastNumber;

  private Gateway(Cluster cluster, Copies copies) {
    this.cluster = cluster;
    this.dispatch = new Dispatch(cluster, copies, Request::tellReceiver, () -> sendDue, 1);
    this.admin = new Admin(new Invoker(cluster, copies));
    this.timeoutNanos = cluster.dialer().timeout().toNanos();
  }

  /**
   * Connects, and blocks until then.
   *
   * @param network of one loop, which becomes the I/O thread. Closing it ends the gateway
   * @param local the services of the node that this runs in, if any, which are called with no
   *     socket
   * @param seeds addresses of nodes
   * @param timeout the deadline of each command with all its retries
   * @param cacheBytes the room for copies of hot keys
   * @return the gateway
   */
  public static Gateway forProxy(
      Network network,
      @Nullable Services local,
      List<Address> seeds,
      Duration timeout,
      long cacheBytes) {
    return new Gateway(
        Cluster.connect(
            network, local, seeds, new Dialer(Hello.anonymous(), timeout, network.tls())),
        new Copies(Copies.Keeper.PROXY, cacheBytes));
  }

  /**
   * As {@link #forProxy}, for one that keeps a copy of whatever it is asked for.
   *
   * @param network of one loop
   * @param local the services of its node
   * @param self the address of that node
   * @param timeout the deadline of each read
   * @param cacheBytes the room for copies
   * @return the gateway
   */
  public static Gateway forHotZone(
      Network network, Services local, Address self, Duration timeout, long cacheBytes) {
    return new Gateway(
        Cluster.connect(
            network, local, List.of(self), new Dialer(Hello.anonymous(), timeout, network.tls())),
        new Copies(Copies.Keeper.ZONE, cacheBytes));
  }

  /**
   * As {@link #forProxy}, for a node that follows another unit.
   *
   * @param network of one loop
   * @param unit that unit
   * @param caller the id of the node's own cluster
   * @param timeout the deadline of each read
   * @return the gateway
   */
  public static Gateway forUnit(Network network, Unit unit, String caller, Duration timeout) {
    return new Gateway(
        Cluster.connect(
            network,
            null,
            unit.addresses(),
            new Dialer(Hello.fromUnit(unit.clusterId(), caller), timeout, network.tls())),
        Copies.none());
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
    return new Route(namespace, null);
  }

  /**
   * As {@link #open}, for reads of this unit's own copy of a linked namespace.
   *
   * @param namespace its id
   * @return the route
   */
  public Route openLocalCopy(int namespace) {
    return new Route(namespace, View.LOCAL);
  }

  private void send() {
    sendDue = false;
    dispatch.send();
  }
}
