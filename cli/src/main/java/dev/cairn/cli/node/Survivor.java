package dev.cairn.cli.node;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.log.SharedLog;
import dev.cairn.pd.formation.DataDirectory;
import dev.cairn.pd.formation.Formation;
import dev.cairn.pd.member.KnownMap;
import dev.cairn.pd.plan.Roster;
import dev.cairn.pd.records.Refounding;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.Store;
import dev.cairn.store.storage.Rocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A stopped node's data directory, from which a cluster that has lost its majority is recovered.
 */
public final class Survivor implements AutoCloseable {
  private final DataDirectory directory;
  private final NodeFiles files;
  private final SharedLog log;
  private final Store store;
  private final Refounding driver;

  private Survivor(DataDirectory directory, SharedLog log, Store store) {
    this.directory = directory;
    this.files = new NodeFiles(directory.path());
    this.log = log;
    this.store = store;
    Roster first = requireNonNull(directory.identity().roster());
    this.driver =
        new Refounding(files.driver(), log, first.with(KnownMap.read(files.map(), first.map())));
  }

  /** Opens and locks a directory, and changes none of its data yet. */
  public static Survivor open(Path path) throws IOException {
    if (!DataDirectory.existsAt(path)) {
      throw new IOException(path + " is not a Cairn data directory");
    }
    NodeFiles files = new NodeFiles(path);
    Deque<Runnable> closers = new ArrayDeque<>();
    try {
      DataDirectory directory = new DataDirectory(path);
      closers.push(directory::close);
      if (directory.former().isPresent()) {
        throw directory.damaged("cannot be trusted; recover from another node");
      } else if (directory.identity().roster() == null) {
        throw new IOException("the node in " + path + " has never been part of a cluster");
      }
      Rocks.loadLibrary(path);
      SharedLog log = new SharedLog(files.log(), false, _ -> {});
      closers.push(log::close);
      Store store = new Store(files.store(), 0, _ -> {});
      closers.push(store::close);
      Survivor survivor = new Survivor(directory, log, store);
      closers.clear();
      return survivor;
    } finally {
      closers.forEach(Runnable::run);
    }
  }

  public int nodeId() {
    return directory.identity().nodeId();
  }

  /** The newest map that the node has. */
  public ClusterMap map() {
    return driver.map();
  }

  /** How many slots the node has no data of. */
  public int missingSlots() {
    return Slots.COUNT - store.filledSlots().stream().mapToInt(SlotRange::size).sum();
  }

  /** Makes the node a cluster of its own, and gives that cluster's id. */
  public String foundCluster() throws IOException {
    directory.beginRecovery();
    List<ShardInfo> shards = store.salvage(log, nodeId(), System.currentTimeMillis());
    String clusterId = Formation.newClusterId();
    directory.enrol(
        driver.asNewCluster(
            clusterId, directory.identity().disk(), nodeId(), shards, store.adopted()));
    return clusterId;
  }

  /** Makes the node its cluster's whole placement driver, and leaves the shards as they are. */
  public void foundDriver() throws IOException {
    directory.beginRecovery();
    directory.enrol(driver.keepingCluster(nodeId(), store.adopted()));
  }

  @Override
  public void close() {
    store.close();
    log.close();
    directory.close();
  }
}
