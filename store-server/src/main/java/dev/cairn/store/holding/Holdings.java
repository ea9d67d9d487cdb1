package dev.cairn.store.holding;

import dev.cairn.consensus.log.Tenancy;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Span;
import dev.cairn.store.mdb.Mdb;
import dev.cairn.store.shard.Digester;
import dev.cairn.store.shard.ShardMachine;
import dev.cairn.store.storage.Ldb;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.storage.Staging;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The replicas that are stored on this node. Their slots never overlap, as they share one LDB.
 * Thread-safe.
 */
public final class Holdings {
  private static final long MAX_GATHER_BYTES = 32 << 20;

  /** The threads that the shards share. */
  public record Pools(
      Executor writers, Executor digesters, Executor flushers, Executor compactions) {}

  private final NavigableMap<Integer, ShardMachine> machines = new ConcurrentSkipListMap<>();
  private final Ldb ldb;
  private final Mdb mdb;
  private final Staging staging;
  private final Pools pools;
  private volatile long gatherBytes;
  private volatile BiConsumer<Integer, Integer> onSplit = (_, _) -> {};

  /** Opens what is stored. */
  public Holdings(Ldb ldb, Mdb mdb, Staging staging, Pools pools) {
    this.ldb = ldb;
    this.mdb = mdb;
    this.staging = staging;
    this.pools = pools;
    staging.recover().forEach(state -> add(open(state)));
  }

  public List<ShardMachine> all() {
    return List.copyOf(machines.values());
  }

  public Optional<ShardMachine> get(int shard) {
    return Optional.ofNullable(machines.get(shard));
  }

  /**
   * Has {@code listener} told the ids of parent and child at each split, as the parent applies it.
   */
  void onSplit(BiConsumer<Integer, Integer> listener) {
    onSplit = listener;
  }

  /**
   * Adds a replica with no data, unless its slots are still another's. That one has yet to split,
   * or to be told by a snapshot that it has. It adds its child here before it lets go of the slots.
   */
  synchronized void addBlank(ShardInfo shard) {
    if (machines.values().stream().noneMatch(held -> held.info().slots().overlaps(shard.slots()))) {
      ShardState blank = ShardState.blank(shard);
      ShardData.create(blank, ldb);
      add(open(blank));
    }
  }

  /** Deletes a replica that has stopped, and gives the work of freeing its space. Blocks. */
  Runnable delete(ShardMachine machine) {
    List<Span> spans = machine.data().delete();
    ldb.flush();
    machines.remove(machine.info().id());
    return () -> machine.data().compact(spans);
  }

  /**
   * Makes whatever a stopped replica has, in its data and its log, the start of a new group.
   * Blocks. Slots beyond those of {@code shard} are another's, and are dropped.
   */
  void refound(ShardMachine machine, Tenancy log, ShardInfo shard, long nowMillis) {
    if (!machine.data().state().isBlank()) {
      log.replayInto(machine);
    }
    SlotRange slots = machine.info().slots().upTo(shard.slots().last());
    machine.data().refound(new ShardInfo(shard.id(), slots, shard.members()), nowMillis);
    ldb.flush();
  }

  private ShardData open(ShardState state) {
    return new ShardData(state, ldb, mdb, pools.writers, () -> gatherBytes);
  }

  private synchronized void add(ShardData data) {
    int id = data.state().info().id();
    Consumer<ShardData> onChild =
        child -> {
          add(child);
          onSplit.accept(id, child.state().info().id());
        };
    machines.put(
        id,
        new ShardMachine(
            data,
            staging,
            new Digester(pools.digesters),
            pools.flushers,
            pools.compactions,
            onChild));
    // A shard holds up to six times what it gathers, so all of them under a fifth of the heap.
    gatherBytes =
        Math.min(MAX_GATHER_BYTES, Runtime.getRuntime().maxMemory() / 32 / machines.size());
  }
}
