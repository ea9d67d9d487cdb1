package dev.cairn.pd.member;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.peer.Peers;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.pd.driver.Change;
import dev.cairn.pd.driver.Driver;
import dev.cairn.pd.driver.Heartbeat;
import dev.cairn.pd.driver.Records;
import dev.cairn.pd.formation.Formation;
import dev.cairn.pd.plan.ClusterView;
import dev.cairn.pd.plan.LeaderBalance;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import io.protostuff.Tag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * A node's dealings with the placement driver, and the calls that any node answers. Thread-safe.
 */
public final class Member {
  private record Reports(@Tag(1) List<ReplicaReport> replicas) {}

  private static final Method<Method.None, Reports> REPORT =
      Method.of(73, Method.None.class, Reports.class);
  private static final long REPORT_TIMEOUT_MILLIS = 1_000;

  private final KnownMap map;
  private final Replicas replicas;
  private final Peers peers;
  private final ClusterClock clock;
  private final ScheduledExecutorService timer;
  private final DriverCalls driver;
  private volatile Map<Integer, Integer> leaders = Map.of();

  /** A member that does all that may block on {@code timer}, which has one thread. */
  public Member(
      KnownMap map,
      Replicas replicas,
      Peers peers,
      ClusterClock clock,
      ScheduledExecutorService timer) {
    this.map = map;
    this.replicas = replicas;
    this.peers = peers;
    this.clock = clock;
    this.timer = timer;
    this.driver = new DriverCalls(map, replicas, peers);
  }

  public void start(Services services, Consumer<Throwable> onFatal) {
    services.register(
        REPORT,
        none -> CompletableFuture.supplyAsync(() -> new Reports(replicas.reports()), timer));
    services.register(ClusterStatus.METHOD, none -> status());
    services.register(Namespaces.LIST, none -> driver.call(Driver.CURRENT, none));
    services.register(Namespaces.CREATE, this::create);
    services.register(
        Formation.JOIN,
        candidate ->
            driver.call(Driver.CHANGE, new Change.Admit(candidate)).thenApply(Records::roster));
    services.register(Routes.METHOD, none -> completedFuture(routes()));
    var unused =
        timer.scheduleWithFixedDelay(
            () -> beat(onFatal), 0, Heartbeat.INTERVAL_MILLIS, MILLISECONDS);
  }

  private void beat(Consumer<Throwable> onFatal) {
    Address address = requireNonNull(peers.addresses().get(peers.self()));
    var unused =
        driver
            .call(
                Heartbeat.METHOD,
                new Heartbeat(peers.self(), address, map.get().version(), replicas.reports()))
            .thenAcceptAsync(
                orders -> {
                  try {
                    obey(orders);
                  } catch (DiskException e) {
                    onFatal.accept(e);
                  }
                },
                timer);
  }

  private void obey(Heartbeat.Orders orders) {
    if (orders.map() != null) {
      map.learn(orders.map());
    }
    leaders = orders.leaders();
    for (LeaderBalance.Transfer transfer : orders.transfers()) {
      replicas.get(transfer.shard()).ifPresent(replica -> replica.transferTo(transfer.to()));
    }
  }

  private Routes routes() {
    Map<Integer, Integer> known = new HashMap<>(leaders);
    known.putAll(replicas.leaderHints());
    known.remove(ClusterView.DRIVER_GROUP);
    return new Routes(map.get(), peers.addresses(), known, clock.nowMillis());
  }

  private CompletableFuture<Namespaces.Created> create(Namespaces.Create request) {
    return driver
        .call(Driver.CHANGE, new Change.CreateNamespace(request))
        .thenApply(
            records -> {
              if (records.roster().map().namespace(request.name()).isEmpty()) {
                throw new CallException(
                    Fault.INVALID,
                    "the cluster has reached its limit of "
                        + Limits.MAX_NAMESPACES
                        + " namespaces");
              }
              return new Namespaces.Created(
                  Objects.equals(records.creators().get(request.name()), request.requestId()));
            });
  }

  /** Asks every node itself, so that it works, and is current, whatever else is down. */
  private CompletableFuture<ClusterStatus> status() {
    ClusterMap located = map.located();
    Map<Integer, List<ReplicaReport>> reports = new ConcurrentHashMap<>();
    return CompletableFuture.allOf(
            located.nodes().stream()
                .map(
                    node ->
                        peers
                            .call(node.id(), REPORT, Method.NONE, REPORT_TIMEOUT_MILLIS)
                            .thenAccept(given -> reports.put(node.id(), given.replicas)))
                .toArray(CompletableFuture<?>[]::new))
        .handle((all, someAreDown) -> new ClusterView(located, reports).status());
  }
}
