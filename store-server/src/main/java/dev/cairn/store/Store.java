package dev.cairn.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.Clocks;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.cluster.Allotment;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.HotKey;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.net.Tls;
import dev.cairn.protocol.thread.Threads;
import dev.cairn.store.backup.Points;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.holding.Holdings;
import dev.cairn.store.holding.Keeper;
import dev.cairn.store.holding.Salvage;
import dev.cairn.store.holding.Stocktake;
import dev.cairn.store.hot.Heat;
import dev.cairn.store.limit.Limiter;
import dev.cairn.store.link.Links;
import dev.cairn.store.mdb.Mdb;
import dev.cairn.store.shard.KeptBookmarks;
import dev.cairn.store.shard.Shard;
import dev.cairn.store.shard.ShardMachine;
import dev.cairn.store.storage.DiskRoom;
import dev.cairn.store.storage.Ldb;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.storage.Sizes;
import dev.cairn.store.storage.Staging;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The shards of one node. Thread-safe. */
public final class Store implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Store.class);
  private static final long SWEEP_INTERVAL_MILLIS = 1_000;
  private static final long ROOM_INTERVAL_MILLIS = 500;
  private static final long FLUSH_INTERVAL_MILLIS = 2_000;
  private static final long BUSY_FLUSH_INTERVAL_MILLIS = 10_000;

  private final ExecutorService readers = Threads.fixed("store-read", 2 * cores());
  private final ExecutorService writers = Threads.fixed("store-write", cores());
  private final ExecutorService digesters = Threads.fixed("store-digest", 1);
  private final ScheduledExecutorService flushers = Threads.timer("store-flush");
  private final ExecutorService compactions = Threads.fixed("store-compact", 1);
  private final ScheduledExecutorService sweeper = Threads.timer("store-sweep");
  private final ScheduledExecutorService judge = Threads.timer("store-heat");
  private final Ldb ldb;
  private final Mdb mdb;
  private final DiskRoom room;
  private final Holdings holdings;
  private final Stocktake stocktake;
  private final Limiter limiter = new Limiter(Clocks.SYSTEM, this::ledFraction);
  private final Heat heat = new Heat();
  private volatile @Nullable ClusterMap map;
  private long judgedNanos = System.nanoTime();
  private volatile @Nullable Keeper keeper;
  private volatile @Nullable Links links;

  /** Makes a store of empty shards, in place of whatever is in the directory. */
  public static void create(Path directory, List<ShardInfo> shards) {
    try (Ldb ldb = new Ldb(directory.resolve("ldb"), true, _ -> {})) {
      shards.forEach(shard -> ShardData.create(ShardState.empty(shard), ldb));
      ldb.flush();
    }
  }

  /** Opens a store, whose own records say which shards it holds. */
  public Store(Path directory, long cacheBytes, Consumer<Throwable> onFatal) {
    this.ldb = new Ldb(directory.resolve("ldb"), false, onFatal);
    this.room = new DiskRoom(directory);
    this.mdb = new Mdb(cacheBytes);
    try {
      Staging staging = new Staging(directory.resolve("staging"), ldb);
      this.holdings =
          new Holdings(
              ldb, mdb, staging, new Holdings.Pools(writers, digesters, flushers, compactions));
      this.stocktake = new Stocktake(holdings, staging, new Sizes(ldb));
    } catch (RuntimeException e) {
      ldb.close();
      throw e;
    }
  }

  /**
   * Serves the shards' calls. Their replicas start with the first {@link #follow}.
   *
   * @param keeping the one thread that calls {@code follow}
   * @param fetchMap has the node ask for the map soon
   */
  public void start(
      Replicas replicas,
      ClusterClock clock,
      Services services,
      Executor keeping,
      Runnable fetchMap) {
    var parts =
        new Shard.Parts(
            clock,
            room,
            limiter,
            heat,
            readers,
            digesters,
            new AtomicInteger(),
            new KeptBookmarks(),
            fetchMap);
    room.measure();
    var _ =
        sweeper.scheduleWithFixedDelay(
            room::measure, ROOM_INTERVAL_MILLIS, ROOM_INTERVAL_MILLIS, MILLISECONDS);
    keeper =
        new Keeper(
            holdings,
            replicas,
            clock,
            machine -> new Shard(machine, replicas.start(machine.info().id(), machine), parts),
            keeping,
            compactions);
    Points points = new Points(keeper()::shards, replicas.self(), readers);
    points.serve(services);
    var _ =
        sweeper.scheduleWithFixedDelay(
            points::expire, SWEEP_INTERVAL_MILLIS, SWEEP_INTERVAL_MILLIS, MILLISECONDS);
    sweeper.execute(this::sweep);
    var _ =
        flushers.scheduleWithFixedDelay(
            this::keepReplayShort, FLUSH_INTERVAL_MILLIS, FLUSH_INTERVAL_MILLIS, MILLISECONDS);
    var _ =
        judge.scheduleWithFixedDelay(
            () -> judgeHeat(replicas.self()), Heat.ROUND_MILLIS, Heat.ROUND_MILLIS, MILLISECONDS);
    services.register(HotKey.Led.METHOD, _ -> completedFuture(new HotKey.Led(heat.keys())));
    services.register(Reads.METHOD, reads -> shard(reads.shard()).read(reads));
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

  /** Starts to follow other units, once the node's other services are there. */
  public void link(Services services, @Nullable Tls tls) {
    links = new Links(keeper()::shards, () -> requireNonNull(map), services, tls);
  }

  /** Brings the replicas in line with a map that is on disk. Blocks. */
  public void follow(ClusterMap newest) {
    map = newest;
    keeper().follow(newest);
  }

  public void allot(Allotment allotment) {
    limiter.allot(allotment);
  }

  /** The shards as the replicas here know them. Takes no lock. */
  public List<ShardInfo> shards() {
    return holdings.all().stream().map(ShardMachine::info).toList();
  }

  /** The slots of which there is data here. */
  public List<SlotRange> filledSlots() {
    return holdings.all().stream()
        .filter(machine -> !machine.data().state().isBlank())
        .map(machine -> machine.info().slots())
        .toList();
  }

  /** The newest namespaces that a replica here has adopted. */
  public Tenants adopted() {
    return holdings.all().stream()
        .map(machine -> machine.data().state().tenants())
        .max(Comparator.comparingLong(Tenants::revision))
        .orElse(Tenants.NONE);
  }

  /** Blocks, on one thread at a time. */
  public StoreReport report() {
    return new StoreReport(
        stocktake.take(),
        room.spareBytes(),
        keeper().discarding(),
        limiter.demands(requireNonNull(map).tenants()));
  }

  public Mdb.Lookups cacheLookups() {
    return mdb.lookups();
  }

  /** How far the shards that are led here are behind each unit that they follow. */
  public List<Links.Lag> linkLags() {
    return Optional.ofNullable(links).map(Links::lags).orElse(List.of());
  }

  /** In place of starting: makes this node the only holder of every slot, and gives the shards. */
  public List<ShardInfo> salvage(SharedLog log, int self, long nowMillis) {
    return new Salvage(holdings, log, self, nowMillis).run();
  }

  /** Makes all that is applied durable, so that the next start has nothing to replay. */
  public void persist() {
    drain();
    ldb.flush();
  }

  /** To be called once the replicas have stopped. */
  @Override
  public void close() {
    Optional.ofNullable(links).ifPresent(Links::close);
    List.of(sweeper, judge, readers, writers, digesters, flushers, compactions)
        .forEach(ExecutorService::shutdownNow);
    ldb.close();
  }

  /**
   * Small entries take long to fill a log, and a JVM that has just started is slow to replay them.
   */
  private void keepReplayShort() {
    drain();
    ldb.flushIfSmallOrOlderThan(BUSY_FLUSH_INTERVAL_MILLIS);
  }

  private void drain() {
    holdings.all().forEach(machine -> machine.data().drain());
  }

  private Keeper keeper() {
    return requireNonNull(keeper);
  }

  private double ledFraction() {
    return (double) keeper().shards().stream().mapToInt(Shard::ledSlots).sum() / Slots.COUNT;
  }

  private Shard shard(int id) {
    Shard shard = keeper().shard(id);
    if (shard == null) {
      throw new CallException(Fault.UNAVAILABLE, "shard " + id + " has no replica here");
    }
    return shard;
  }

  private void judgeHeat(int self) {
    ClusterMap known = map;
    long nanos = System.nanoTime() - judgedNanos;
    if (known != null) {
      judgedNanos += nanos;
      heat.judge((double) nanos / 1e9, known, self);
    }
  }

  private void sweep() {
    boolean more = false;
    for (Shard shard : keeper().shards()) {
      try {
        more |= shard.upkeep().sweep();
      } catch (RuntimeException e) {
        if (!sweeper.isShutdown()) {
          LOG.error("A sweep failed", e);
        }
      }
    }
    if (!sweeper.isShutdown()) {
      var _ = sweeper.schedule(this::sweep, more ? 0 : SWEEP_INTERVAL_MILLIS, MILLISECONDS);
    }
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
