package dev.cairn.cli.node;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.peer.Greetings;
import dev.cairn.consensus.peer.Peers;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.Clocks;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.pd.driver.Driver;
import dev.cairn.pd.formation.DataDirectory;
import dev.cairn.pd.member.KnownMap;
import dev.cairn.pd.member.Member;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import dev.cairn.store.Store;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a node that run once it belongs to a cluster. */
final class Roles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Roles.class);
  private static final String LOG_DIRECTORY = "log";
  private static final String STORE_DIRECTORY = "store";
  private static final String DRIVER_FILE = "DRIVER";
  private static final String MAP_FILE = "MAP";

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("node-timer", true));
  private @Nullable SharedLog log;
  private @Nullable Store store;
  private @Nullable Replicas replicas;

  /** Lays out an empty node's storage, and only then makes it part of the cluster. */
  static void create(DataDirectory directory, Roster roster) {
    int self = requireNonNull(roster.nodesByDisk().get(directory.identity().disk()));
    Path path = directory.path();
    new SharedLog(path.resolve(LOG_DIRECTORY), true, fatal -> {}).close();
    Store.create(
        path.resolve(STORE_DIRECTORY),
        roster.map().shards().stream().filter(shard -> shard.nodes().contains(self)).toList());
    if (drives(roster.map(), self)) {
      Driver.create(path.resolve(DRIVER_FILE), roster);
    }
    directory.enrol(roster);
  }

  /** If this fails, closing frees what it had opened. */
  void start(
      NodeSettings settings,
      DataDirectory directory,
      Services services,
      Network network,
      Consumer<Throwable> onFatal) {
    Path path = directory.path();
    ClusterMap first = directory.identity().firstMap();
    int self = directory.identity().nodeId();
    Clocks clocks = Clocks.SYSTEM;

    Peers peers = new Peers(network, first.clusterId(), self);
    KnownMap map = new KnownMap(path.resolve(MAP_FILE), first, peers, settings.advertise());
    ClusterClock clock =
        new ClusterClock(
            clocks,
            () -> map.get().nodes().size(),
            map.get().shards().stream().allMatch(shard -> shard.nodes().equals(List.of(self))));

    log = new SharedLog(path.resolve(LOG_DIRECTORY), false, onFatal);
    store = new Store(path.resolve(STORE_DIRECTORY), cacheBytes(settings), onFatal);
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
                onFatal),
            services);
    if (drives(first, self)) {
      new Driver(path.resolve(DRIVER_FILE), replicas, clocks).serve(services);
    }
    store.start(replicas, clock, services);
    services.identify(first.clusterId(), self);
    new Greetings(peers, settings.advertise(), settings.join(), clocks, clock)
        .start(services, timer);
    new Member(map, replicas, peers, clock, timer).start(services, onFatal);
    LOG.info("Node {} of cluster {} is running on {}", self, first.clusterId(), settings.listen());
  }

  /** Gives leaderships away and stops in good order. */
  void retire() {
    timer.shutdown();
    if (replicas != null && store != null) {
      replicas.handOver();
      replicas.close();
      store.persist();
    }
  }

  @Override
  public void close() {
    timer.shutdown();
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

  private static boolean drives(ClusterMap map, int node) {
    return map.drivers().stream().anyMatch(driver -> driver.node() == node);
  }

  private static long cacheBytes(NodeSettings settings) {
    long affordable = Runtime.getRuntime().maxMemory() / 3;
    if (settings.cacheBytes() > affordable) {
      LOG.info("The cache is held to {} MiB, a third of the heap", affordable >> 20);
    }
    return Math.min(settings.cacheBytes(), affordable);
  }
}
