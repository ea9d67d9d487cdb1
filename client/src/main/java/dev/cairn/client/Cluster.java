package dev.cairn.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Loop;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The client's knowledge of the nodes, and its connections to them. Thread-safe. */
final class Cluster implements AutoCloseable {
  private static final long ATTEMPT_MILLIS = 2_500;
  private static final long RETRY_MILLIS = 50;
  private static final long CATCH_UP_MILLIS = 300;
  private static final long REFRESH_NANOS = MILLISECONDS.toNanos(50);

  /**
   * Even an idle client keeps up, or every node that it knows might be replaced behind its back.
   */
  private static final long POLL_SECONDS = 1;

  private final Network network;
  private final @Nullable Services local;
  private final Map<Address, Link> links = new ConcurrentHashMap<>();
  private final AtomicInteger turn = new AtomicInteger();
  private final List<Address> seeds;
  private final Dialer dialer;
  private volatile @Nullable Routes routes;
  private volatile boolean closed;
  private long refreshedNanos = System.nanoTime() - REFRESH_NANOS;

  private Cluster(Network network, @Nullable Services local, List<Address> seeds, Dialer dialer) {
    this.network = network;
    this.local = local;
    this.seeds = seeds;
    this.dialer = dialer;
  }

  /**
   * Works on a network of one loop, until that is closed. The node whose services are {@code local}
   * is called directly.
   */
  static Cluster connect(
      Network network, @Nullable Services local, List<Address> seeds, Dialer dialer) {
    Cluster cluster = new Cluster(network, local, seeds, dialer);
    try {
      cluster.routes =
          local == null
              ? cluster.askAny(Routes.METHOD, Method.NONE, false)
              : local.call(Routes.METHOD, Method.NONE).join();
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
    // Those connections named no cluster. Every later one does, and is refused by any other.
    cluster.links.values().forEach(Link::close);
    cluster.links.clear();
    var _ =
        cluster.loop().scheduleWithFixedDelay(cluster::poll, POLL_SECONDS, POLL_SECONDS, SECONDS);
    return cluster;
  }

  /** The I/O thread. */
  Loop loop() {
    return network.loop();
  }

  Dialer dialer() {
    return dialer;
  }

  Routes routes() {
    return requireNonNull(routes);
  }

  /** The routes after asking a node for them. Blocks. */
  Routes freshRoutes() {
    learn(askAny(Routes.METHOD, Method.NONE, false));
    return routes();
  }

  /** The placement driver's own map. Blocks. */
  ClusterMap currentMap() {
    ClusterMap map = askAny(Namespaces.LIST, Method.NONE, false);
    learn(map);
    return map;
  }

  /** Takes the placement driver's map if it is quick to answer. Blocks. */
  void catchUp() {
    askDriver().join();
  }

  /** Has every node ask for the map at once, and gives the version that each has had so far. */
  List<CompletableFuture<Routes.Version>> hurryNodes() {
    return routes().map().presentNodes().stream()
        .map(node -> call(node.id(), Routes.Version.HURRY, Method.NONE, ATTEMPT_MILLIS))
        .toList();
  }

  /** As {@link #catchUp} without waiting, unless a node was asked just now. On the I/O thread. */
  void hurry() {
    if (isTimeToRefresh()) {
      var _ = askDriver();
    }
  }

  private CompletableFuture<Void> askDriver() {
    return contact()
        .call(Namespaces.LIST, Method.NONE, CATCH_UP_MILLIS)
        .thenAccept(this::learn)
        .exceptionally(_ -> null);
  }

  private boolean isTimeToRefresh() {
    boolean due = System.nanoTime() - refreshedNanos >= REFRESH_NANOS;
    refreshedNanos = due ? System.nanoTime() : refreshedNanos;
    return due;
  }

  private void learn(ClusterMap map) {
    Routes known = routes();
    learn(new Routes(map, known.addresses(), known.leaders(), known.timeMillis()));
  }

  /** Never completes before it has returned to a caller on the I/O thread. */
  <Q, R> CompletableFuture<R> call(int node, Method<Q, R> method, Q request, long timeoutMillis) {
    if (local != null && local.nodeId() == node) {
      return onLoop(local.call(method, request), timeoutMillis);
    }
    Address address = routes().addresses().get(node);
    return address != null
        ? link(address).call(method, request, timeoutMillis)
        : CompletableFuture.supplyAsync(
            () -> {
              throw new CallException(Fault.UNREACHABLE, "node " + node + " has no known address");
            },
            loop());
  }

  private <R> CompletableFuture<R> onLoop(CompletableFuture<R> reply, long timeoutMillis) {
    if (reply.isDone()) {
      return reply.whenCompleteAsync((_, _) -> {}, loop());
    }
    Future<?> timer =
        loop()
            .schedule(
                () -> reply.completeExceptionally(new CallException(Fault.UNKNOWN, "no answer")),
                timeoutMillis,
                MILLISECONDS);
    return reply.whenCompleteAsync((_, _) -> timer.cancel(false), loop());
  }

  /**
   * Asks a node for its routes, or with 0 the next in turn, unless one was asked just now. On the
   * I/O thread.
   */
  void refresh(int node) {
    if (isTimeToRefresh()) {
      turn.addAndGet(node == 0 ? 1 : 0);
      var _ =
          (node == 0
                  ? contact().call(Routes.METHOD, Method.NONE, ATTEMPT_MILLIS)
                  : call(node, Routes.METHOD, Method.NONE, ATTEMPT_MILLIS))
              .thenAccept(this::learn);
    }
  }

  private void poll() {
    Link node = contact();
    var _ =
        node.call(Routes.Version.METHOD, Method.NONE, ATTEMPT_MILLIS)
            .whenComplete((version, error) -> {
              if (error != null) {
                refresh(0);
              } else if (version.number() > routes().map().version()) {
                var _ =
                    node.call(Routes.METHOD, Method.NONE, ATTEMPT_MILLIS).thenAccept(this::learn);
              }
            });
  }

  /** A node may be ahead with some shards and behind with the rest of the map. */
  private synchronized void learn(Routes told) {
    Routes known = routes();
    Routes newer = told.map().version() >= known.map().version() ? told : known;
    ClusterMap map =
        newer.map().withShards(ShardInfo.merge(known.map().shards(), told.map().shards()));
    routes = new Routes(map, newer.addresses(), newer.leaders(), newer.timeMillis());
  }

  /** Makes a call that any node can answer, trying them in turn until the deadline. Blocks. */
  <Q, R> R askAny(Method<Q, R> method, Q request, boolean isWrite) {
    long deadlineNanos = System.nanoTime() + dialer.timeout().toNanos();
    Map<Address, String> refusing = new LinkedHashMap<>();
    boolean ambiguous = false;
    while (true) {
      if (closed) {
        throw new IllegalStateException("the client is closed");
      }
      Link link = contact();
      long leftMillis = NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
      try {
        return link.call(method, request, Math.min(leftMillis, ATTEMPT_MILLIS)).join();
      } catch (CompletionException e) {
        CallException failure = CallException.from(e);
        ambiguous |= isWrite && failure.fault() == Fault.UNKNOWN;
        if (routes == null && failure.fault() == Fault.UNREACHABLE) {
          refusing.put(link.address(), failure.getMessage());
        }
        if (refusing.size() == seeds.size()) {
          throw CairnException.after(
              new CallException(Fault.UNREACHABLE, String.join("; ", refusing.values())), false);
        }
        turn.incrementAndGet();
        if (failure.fault().isFinal()
            || deadlineNanos - System.nanoTime() <= MILLISECONDS.toNanos(2 * RETRY_MILLIS)
            || !pause(RETRY_MILLIS)) {
          throw CairnException.after(failure, ambiguous);
        }
      }
    }
  }

  /** Sleeps, and says whether the thread was left in peace. */
  static boolean pause(long millis) {
    LockSupport.parkNanos(MILLISECONDS.toNanos(millis));
    return !Thread.currentThread().isInterrupted();
  }

  private Link contact() {
    Routes known = routes;
    List<Address> all =
        known == null
            ? seeds
            : Stream.concat(seeds.stream(), known.addresses().values().stream())
                .distinct()
                .toList();
    return link(all.get(Math.floorMod(turn.get(), all.size())));
  }

  private Link link(Address address) {
    Routes known = routes;
    return links.computeIfAbsent(
        address,
        to -> (known == null ? dialer : dialer.to(known.map().clusterId())).link(network, to));
  }

  @Override
  public void close() {
    closed = true;
    links.values().forEach(Link::close);
  }
}
