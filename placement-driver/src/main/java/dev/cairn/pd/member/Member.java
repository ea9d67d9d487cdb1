package dev.cairn.pd.member;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.peer.Peers;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.pd.driver.Driver;
import dev.cairn.pd.formation.Formation;
import dev.cairn.pd.plan.Planner;
import dev.cairn.pd.records.Change;
import dev.cairn.pd.records.Records;
import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.NodeReport;
import dev.cairn.pd.view.Summary;
import dev.cairn.protocol.access.Users;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Outlook;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;

/** The calls about the cluster that any node answers. Thread-safe. */
public final class Member {
  public static final Method<Method.None, NodeReport> REPORT =
      Method.of(73, Method.None.class, NodeReport.class);
  private static final long REPORT_TIMEOUT_MILLIS = 1_000;
  private static final long MAP_TIMEOUT_MILLIS = 500;

  private final KnownMap map;
  private final Replicas replicas;
  private final Peers peers;
  private final ClusterClock clock;
  private final Host host;
  private final ScheduledExecutorService timer;
  private final DriverCalls driver;
  private final Pulse pulse;

  /** A member that does all that may block on {@code timer}, which has one thread. */
  public Member(
      KnownMap map,
      Replicas replicas,
      Peers peers,
      ClusterClock clock,
      Host host,
      ScheduledExecutorService timer) {
    this.map = map;
    this.replicas = replicas;
    this.peers = peers;
    this.clock = clock;
    this.host = host;
    this.timer = timer;
    this.driver = new DriverCalls(map, replicas, peers);
    this.pulse = new Pulse(map, replicas, peers, driver, host, timer);
  }

  public void start(Services services) {
    services.register(REPORT, _ -> CompletableFuture.supplyAsync(pulse::report, timer));
    services.register(ClusterStatus.METHOD, _ -> status());
    services.register(Namespaces.LIST, none -> driver.call(Driver.CURRENT, none));
    services.register(Namespaces.CREATE, this::create);
    services.register(
        Namespaces.ALTER,
        alteration ->
            driver
                .call(Driver.CHANGE, new Change.AlterNamespace(alteration))
                .thenApply(records -> {
                  if (alteration.level() > records.map().level()) {
                    throw new CallException(
                        Fault.INVALID, Level.tooLow(records.map().level(), alteration.level()));
                  }
                  return records.map().tenants();
                }));
    services.register(
        Users.Edit.METHOD,
        edit -> driver.call(Driver.CHANGE, new Change.EditUsers(edit)).thenApply(Records::map));
    services.register(Directive.METHOD, directive -> driver.call(Driver.DIRECT, directive));
    services.register(Outlook.METHOD, none -> driver.call(Driver.OUTLOOK, none));
    services.register(
        Formation.JOIN,
        candidate ->
            driver.call(Driver.CHANGE, new Change.Admit(candidate)).thenApply(Records::roster));
    services.register(Routes.METHOD, _ -> completedFuture(routes()));
    services.register(
        Routes.Version.METHOD, _ -> completedFuture(new Routes.Version(map.get().version())));
    services.register(
        Routes.Version.HURRY,
        none -> {
          fetchMap();
          return services.call(Routes.Version.METHOD, none);
        });
    pulse.start();
  }

  /** Asks for the map soon, as a request has shown that there is a newer one. */
  public void fetchMap() {
    pulse.hurry();
  }

  /** With what the replicas here know, so that clients follow a split with no placement driver. */
  private Routes routes() {
    Map<Integer, Integer> known = new HashMap<>(pulse.leaders());
    known.putAll(replicas.leaderHints());
    known.remove(ClusterMap.DRIVER_GROUP);
    return new Routes(
        map.get().withNewsOf(host.shards()), peers.addresses(), known, clock.nowMillis());
  }

  private CompletableFuture<Namespaces.Created> create(Namespaces.Create request) {
    return driver
        .call(Driver.CHANGE, new Change.CreateNamespace(request))
        .thenApply(records -> {
          if (records.map().namespace(request.name()).isEmpty()) {
            throw new CallException(
                Fault.INVALID,
                "the cluster has reached its limit of " + Limits.MAX_NAMESPACES + " namespaces");
          }
          return new Namespaces.Created(
              Objects.equals(records.creators().get(request.name()), request.requestId()));
        });
  }

  /** Only the placement driver's own map can show that nothing is left to do. */
  private CompletableFuture<ClusterStatus> status() {
    return driver
        .call(Driver.CURRENT, Method.NONE)
        .orTimeout(MAP_TIMEOUT_MILLIS, MILLISECONDS)
        .handle((current, _) -> Optional.ofNullable(current))
        .thenCompose(current -> status(current.orElse(map.get()), current.isPresent()));
  }

  /** Asks every node itself, so that it works, and is current, whatever else is down. */
  private CompletableFuture<ClusterStatus> status(ClusterMap known, boolean isCurrent) {
    Map<Integer, NodeReport> reports = new ConcurrentHashMap<>();
    return CompletableFuture.allOf(
            known.presentNodes().stream()
                .map(node ->
                    peers
                        .call(node.id(), REPORT, Method.NONE, REPORT_TIMEOUT_MILLIS)
                        .thenAccept(given -> reports.put(node.id(), given)))
                .toArray(CompletableFuture<?>[]::new))
        .handleAsync(
            (_, _) -> {
              ClusterView view = ClusterView.withNews(map.located(known), reports);
              // A node that has only just joined is not known here yet, and so seems to be down.
              boolean complete =
                  isCurrent
                      && peers
                          .addresses()
                          .keySet()
                          .containsAll(known.presentNodes().stream().map(NodeInfo::id).toList());
              return new Summary(view)
                  .status(
                      complete, () -> Planner.plan(view, Planner.Memory.NONE, true).isSettled());
            },
            timer);
  }
}
