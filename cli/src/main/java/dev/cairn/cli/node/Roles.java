package dev.cairn.cli.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.cli.monitor.Operations;
import dev.cairn.cli.monitor.Vitals;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.peer.Greetings;
import dev.cairn.consensus.peer.Peers;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.snapshot.Throttle;
import dev.cairn.consensus.time.Clocks;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.pd.driver.Driver;
import dev.cairn.pd.driver.Seat;
import dev.cairn.pd.formation.DataDirectory;
import dev.cairn.pd.member.Host;
import dev.cairn.pd.member.KnownMap;
import dev.cairn.pd.member.Member;
import dev.cairn.protocol.cluster.Allotment;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.thread.Threads;
import dev.cairn.store.Store;
import dev.cairn.store.hot.HotZone;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a node that run once it belongs to a cluster. */
final class Roles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Roles.class);
  private static final long KEEPER_STOP_SECONDS = 30;

  private final ScheduledExecutorService timer = Threads.timer("node-timer");
  private final ScheduledExecutorService steering = Threads.timer("placement-driver");
  private final ScheduledExecutorService keeping = Threads.timer("node-keeper");
  private final Consumer<Throwable> onFatal;
  private @Nullable SharedLog log;
  private @Nullable Store store;
  private @Nullable Replicas replicas;
  private @Nullable HotZone zone;
  private volatile @Nullable KnownMap known;

  Roles(Consumer<Throwable> onFatal) {
    this.onFatal = onFatal;
  }

  /** If this fails, closing frees what it had opened. */
  Vitals start(NodeSettings settings, DataDirectory directory, Services services, Network network)
      throws IOException {
    NodeFiles files = new NodeFiles(directory.path());
    ClusterMap first = directory.identity().firstMap();
    int self = directory.identity().nodeId();
    Clocks clocks = Clocks.SYSTEM;
    Peers peers = new Peers(network, first.clusterId(), self);
    KnownMap map = new KnownMap(files.map(), first, peers, settings.advertise());
    if (map.saysRemoved()) {
      throw removed(self);
    } else if (map.get().level() > settings.maxLevel()) {
      throw new IOException(Level.tooHigh(map.get().level(), settings.maxLevel()));
    }
    known = map;
    ClusterClock clock =
        new ClusterClock(
            clocks,
            () -> map.get().presentNodes().size(),
            map.get().shards().stream().allMatch(shard -> shard.nodes().equals(List.of(self))));
    log = new SharedLog(files.log(), false, onFatal, settings.logBytes());
    store = new Store(files.store(), cacheBytes(settings), onFatal);
    Throttle throttle = new Throttle(() -> map.get().get(ClusterSetting.SNAPSHOT_RATE));
    replicas =
        new Replicas(
            new Replicas.Parts(
                first.clusterId(),
                self,
                log,
                peers,
                network.loop(),
                clocks,
                settings.leaseReads(),
                settings.logBytes(),
                throttle,
                onFatal),
            services);
    Parts parts =
        new Parts(store, new Seat(files.driver(), replicas), replicas, settings.maxLevel());
    Member member = new Member(map, replicas, peers, clock, parts, timer);
    store.start(replicas, clock, services, this::keep, member::fetchMap);
    parts.startReplicas(map.get());
    new Driver(parts.seat, clocks, steering).start(services);
    services.identify(first.clusterId(), self);
    new Greetings(peers, settings.advertise(), settings.join(), clocks, clock)
        .start(services, timer);
    member.start(services);
    store.link(services, network.tls());
    zone = new HotZone(services, settings.advertise(), network.tls());
    Operations operations = new Operations(map::get, settings.slowLog());
    operations.watch(services);
    LOG.info("Node {} of cluster {} is running on {}", self, first.clusterId(), settings.listen());
    return new Vitals(
        map::get, services, peers, replicas, clock, log, store, operations, directory.path());
  }

  /** Null until it has started. From any thread. */
  @Nullable ClusterMap map() {
    KnownMap map = known;
    return map == null ? null : map.get();
  }

  /** Gives leaderships away and stops in good order. */
  void retire() {
    stopThreads();
    if (replicas != null && store != null) {
      replicas.handOver();
      replicas.close();
      store.persist();
    }
  }

  @Override
  public void close() {
    stopThreads();
    if (zone != null) {
      zone.close();
    }
    if (replicas != null) {
      replicas.close();
    }
    if (store != null) {
      store.close();
    }
    if (log != null) {
      log.close();
    }
  }

  /** Once the keeper has ended, no further replica starts. */
  private void stopThreads() {
    List.of(timer, steering, keeping).forEach(ExecutorService::shutdown);
    try {
      var _ = keeping.awaitTermination(KEEPER_STOP_SECONDS, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Work that is left undone at a stop is done at the next start. */
  private void keep(Runnable work) {
    try {
      keeping.execute(() -> {
        try {
          work.run();
        } catch (RuntimeException | Error e) {
          onFatal.accept(e);
        }
      });
    } catch (RejectedExecutionException stopping) {
      LOG.debug("The node is stopping, and starts no replica");
    }
  }

  private static IOException removed(int self) {
    return new IOException(
        "node "
            + self
            + " has been removed from its cluster; to join again, start with an empty data directory");
  }

  private static long cacheBytes(NodeSettings settings) {
    long affordable = Runtime.getRuntime().maxMemory() / 3;
    if (settings.cacheBytes() > affordable) {
      LOG.info("The cache is held to {} MiB, a third of the heap", affordable >> 20);
    }
    return Math.min(settings.cacheBytes(), affordable);
  }

  /** The holders of replicas, which follow the map on the keeper's thread. */
  private final class Parts implements Host {
    private final AtomicReference<@Nullable ClusterMap> toFollow = new AtomicReference<>();
    private final Store shards;
    private final Seat seat;
    private final Replicas running;
    private final int level;

    Parts(Store shards, Seat seat, Replicas running, int level) {
      this.level = level;
      this.shards = shards;
      this.seat = seat;
      this.running = running;
    }

    /** Waits, so that damage is found before the node serves. */
    void startReplicas(ClusterMap map) {
      try {
        CompletableFuture.runAsync(() -> followNow(map), keeping).join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof DiskException disk ? disk : e;
      }
    }

    @Override
    public List<ShardInfo> shards() {
      return shards.shards();
    }

    @Override
    public int level() {
      return level;
    }

    @Override
    public StoreReport report() {
      return shards.report();
    }

    @Override
    public void follow(ClusterMap map) {
      if (toFollow.getAndSet(map) == null) {
        keep(() -> followNow(requireNonNull(toFollow.getAndSet(null))));
      }
    }

    @Override
    public void allot(Allotment allotment) {
      shards.allot(allotment);
    }

    @Override
    public void onRemoved() {
      running.handOver();
      onFatal.accept(removed(running.self()));
    }

    @Override
    public void onFatal(Throwable cause) {
      onFatal.accept(cause);
    }

    private void followNow(ClusterMap map) {
      seat.follow(map);
      shards.follow(map);
    }
  }
}
