package dev.cairn.pd.member;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.peer.Peers;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.pd.driver.Heartbeat;
import dev.cairn.pd.view.NodeReport;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Method;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** A node's heartbeats, and its part in the operations on the map. Owned by the timer's thread. */
final class Pulse {
  private static final long GOSSIP_TIMEOUT_MILLIS = 1_000;
  private static final long HURRY_MILLIS = 10;

  private final KnownMap map;
  private final Replicas replicas;
  private final Peers peers;
  private final DriverCalls driver;
  private final Host host;
  private final ScheduledExecutorService timer;
  private volatile Map<Integer, Integer> leaders = Map.of();
  private int gossipTurn;
  private @Nullable ScheduledFuture<?> nextBeat;

  Pulse(
      KnownMap map,
      Replicas replicas,
      Peers peers,
      DriverCalls driver,
      Host host,
      ScheduledExecutorService timer) {
    this.map = map;
    this.replicas = replicas;
    this.peers = peers;
    this.driver = driver;
    this.host = host;
    this.timer = timer;
  }

  /** Node ids by shard id, as the placement driver last gave them. From any thread. */
  Map<Integer, Integer> leaders() {
    return leaders;
  }

  NodeReport report() {
    return new NodeReport(replicas.reports(), host.report(), host.level());
  }

  void start() {
    hurry();
  }

  /** Brings the next heartbeat forward. From any thread. */
  void hurry() {
    timer.execute(() -> beatWithin(HURRY_MILLIS));
  }

  private void beat() {
    nextBeat = null;
    ClusterMap known = map.get();
    boolean busy = act(known);
    Address address = requireNonNull(peers.addresses().get(peers.self()));
    var _ =
        driver
            .call(Heartbeat.METHOD, new Heartbeat(peers.self(), address, known.version(), report()))
            .whenCompleteAsync((answer, _) -> guarded(() -> hear(answer)), timer);
    beatWithin(Heartbeat.intervalMillis(busy));
  }

  private void beatWithin(long millis) {
    if (nextBeat == null || (nextBeat.getDelay(MILLISECONDS) > millis && nextBeat.cancel(false))) {
      nextBeat = timer.schedule(() -> guarded(this::beat), millis, MILLISECONDS);
    }
  }

  /** Says whether anything is under way. A move that has begun needs no placement driver. */
  private boolean act(ClusterMap known) {
    host.follow(known);
    return replicas.tend(known) || !known.operations().isEmpty();
  }

  private void hear(Heartbeat.@Nullable Answer answer) {
    if (answer == null) {
      gossip();
      return;
    }
    leaders = answer.leaders();
    Optional.ofNullable(answer.allotment()).ifPresent(host::allot);
    if (answer.map() != null) {
      learn(answer.map());
    }
  }

  /** The placement driver may have moved on to other nodes while this one was away. */
  private void gossip() {
    List<Integer> nodes = List.copyOf(peers.addresses().keySet());
    var _ =
        peers
            .call(
                nodes.get(Math.floorMod(gossipTurn++, nodes.size())),
                Routes.METHOD,
                Method.NONE,
                GOSSIP_TIMEOUT_MILLIS)
            .thenAcceptAsync(routes -> guarded(() -> learn(routes.map())), timer);
  }

  private void learn(ClusterMap told) {
    map.learn(told);
    if (map.saysRemoved()) {
      host.onRemoved();
    } else if (map.get().level() > host.level()) {
      host.onFatal(new IOException(Level.tooHigh(map.get().level(), host.level())));
    } else {
      beatWithin(Heartbeat.intervalMillis(act(map.get())));
    }
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      if (!timer.isShutdown()) {
        host.onFatal(e);
      }
    }
  }
}
