package dev.cairn.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Services;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.shard.Digester;
import dev.cairn.store.shard.Shard;
import dev.cairn.store.shard.ShardMachine;
import dev.cairn.store.storage.DiskRoom;
import dev.cairn.store.storage.Ldb;
import dev.cairn.store.storage.Mdb;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.storage.Staging;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The shards of one node. Thread-safe. */
public final class Store implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Store.class);
  private static final long SWEEP_INTERVAL_MILLIS = 1_000;
  private static final long ROOM_INTERVAL_MILLIS = 500;
  private static final long MAX_GATHER_BYTES = 32 << 20;

  private final Map<Integer, Shard> shards = new ConcurrentHashMap<>();
  private final List<ShardMachine> machines = new ArrayList<>();
  private final ExecutorService readers = pool("store-read", 2 * cores());
  private final ExecutorService writers = pool("store-write", cores());
  private final ExecutorService digesters = pool("store-digest", 1);
  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("store-sweep", true));
  private final Ldb ldb;
  private final DiskRoom room;

  /** Makes a store of empty shards, in place of whatever is in the directory. */
  public static void create(Path directory, List<ShardInfo> shards) {
    try (Ldb ldb = new Ldb(directory.resolve("ldb"), true, fatal -> {})) {
      shards.forEach(shard -> ShardData.create(shard, ldb));
      ldb.flush();
    }
  }

  /** Opens a store, whose own records say which shards it holds. */
  public Store(Path directory, long cacheBytes, Consumer<Throwable> onFatal) {
    this.ldb = new Ldb(directory.resolve("ldb"), false, onFatal);
    this.room = new DiskRoom(directory);
    try {
      Staging staging = new Staging(directory.resolve("staging"), ldb);
      List<ShardState> states = staging.recover();
      Mdb mdb = new Mdb(cacheBytes);
      for (ShardState state : states) {
        // A shard holds up to four times what it gathers, so all of them an eighth of the heap.
        long gatherBytes =
            Math.min(MAX_GATHER_BYTES, Runtime.getRuntime().maxMemory() / 32 / states.size());
        ShardData data = new ShardData(state, ldb, mdb, writers, gatherBytes);
        machines.add(new ShardMachine(data, staging, new Digester(digesters)));
      }
    } catch (RuntimeException e) {
      ldb.close();
      throw e;
    }
  }

  /** Starts the shards' replicas, and serves their calls. */
  public void start(Replicas replicas, ClusterClock clock, Services services) {
    var unused =
        sweeper.scheduleWithFixedDelay(room::measure, 0, ROOM_INTERVAL_MILLIS, MILLISECONDS);
    for (ShardMachine machine : machines) {
      ShardInfo info = machine.data().state().info();
      Shard shard =
          new Shard(
              machine, replicas.start(info.id(), info.replicas(), machine), clock, room, readers);
      shards.put(info.id(), shard);
      sweepAfter(SWEEP_INTERVAL_MILLIS, shard);
    }
    services.register(Reads.METHOD, reads -> shard(reads.shard()).read(reads.commands()));
    services.register(Writes.METHOD, writes -> shard(writes.shard()).write(writes));
    services.register(
        Digests.TAKE,
        mark ->
            shard(mark.shard())
                .takeDigest()
                .thenApply(index -> new Digests.Mark(mark.shard(), index)));
    services.register(
        Digests.FETCH, mark -> completedFuture(shard(mark.shard()).digestAt(mark.index())));
  }

  /** Makes all that is applied durable, so that the next start has nothing to replay. */
  public void persist() {
    machines.forEach(machine -> machine.data().freeze().close());
    ldb.flush();
  }

  /** To be called once the replicas have stopped. */
  @Override
  public void close() {
    List.of(sweeper, readers, writers, digesters).forEach(ExecutorService::shutdownNow);
    ldb.close();
  }

  private Shard shard(int id) {
    Shard shard = shards.get(id);
    if (shard == null) {
      throw new CallException(Fault.UNAVAILABLE, "shard " + id + " has no replica here");
    }
    return shard;
  }

  private void sweepAfter(long delayMillis, Shard shard) {
    Runnable sweep =
        () -> {
          try {
            sweepAfter(shard.sweep() ? 0 : SWEEP_INTERVAL_MILLIS, shard);
          } catch (RuntimeException e) {
            if (!sweeper.isShutdown()) {
              LOG.error("A sweep failed", e);
              sweepAfter(SWEEP_INTERVAL_MILLIS, shard);
            }
          }
        };
    var unused = sweeper.schedule(sweep, delayMillis, MILLISECONDS);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  private static ExecutorService pool(String name, int threads) {
    return Executors.newFixedThreadPool(threads, new DefaultThreadFactory(name, true));
  }
}
