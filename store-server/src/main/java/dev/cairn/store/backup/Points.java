package dev.cairn.store.backup;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.unit.Spot;
import dev.cairn.store.command.Custody;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Parcels;
import dev.cairn.store.shard.Shard;
import dev.cairn.store.shipping.Stretch;
import dev.cairn.store.storage.ShardData;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * The points that backups read on this node. Each holds old versions on disk, and so has a limited
 * life. Thread-safe.
 */
public final class Points {
  private static final int MAX_OPEN = 64;
  private static final long IDLE_NANOS = SECONDS.toNanos(60);

  private record Held(ShardData.Frozen frozen, AtomicLong usedNanos) {}

  private final Map<Long, Held> open = new ConcurrentHashMap<>();
  private final Supplier<Collection<Shard>> shards;
  private final int self;
  private final Executor readers;

  public Points(Supplier<Collection<Shard>> shards, int self, Executor readers) {
    this.shards = shards;
    this.self = self;
    this.readers = readers;
  }

  public void serve(Services services) {
    services.register(Backups.OPEN, this::open);
    services.register(
        Backups.NEXT, next -> CompletableFuture.supplyAsync(() -> page(next), readers));
    services.register(
        Backups.CLOSE, point -> CompletableFuture.supplyAsync(() -> close(point.id()), readers));
  }

  /** Lets go of those whose readers have gone. */
  public void expire() {
    open.forEach((id, held) -> {
      if (System.nanoTime() - held.usedNanos.get() > IDLE_NANOS) {
        close(id);
      }
    });
  }

  private CompletableFuture<Backups.Point> open(Backups.Open asked) {
    Shard shard =
        shards.get().stream()
            .filter(
                each -> each.leads() && each.data().state().info().slots().contains(asked.slot()))
            .findAny()
            .orElseThrow(Points::notLeading);
    if (open.size() >= MAX_OPEN || shard.data().state().tenants().revision() < asked.revision()) {
      throw new CallException(Fault.BUSY, "the shard is not ready for another backup");
    }
    SlotRange slots = shard.data().state().info().slots();
    return shard
        .replica()
        .confirmLeadership()
        .thenApplyAsync(
            confirmed -> {
              ShardData.Frozen frozen = shard.data().freeze();
              if (!confirmed || !slots.contains(asked.slot()) || !shard.data().holds(slots)) {
                frozen.close();
                throw notLeading();
              }
              ShardState state = frozen.state();
              long id = ThreadLocalRandom.current().nextLong();
              open.put(id, new Held(frozen, new AtomicLong(System.nanoTime())));
              return new Backups.Point(
                  self,
                  id,
                  new SlotRange(asked.slot(), slots.last()),
                  state.appliedIndex(),
                  state.timeMillis(),
                  state.lastVersion());
            },
            readers);
  }

  private Backups.Page page(Backups.Next asked) {
    Held held = open.get(asked.point());
    if (held == null) {
      throw new CallException(Fault.UNAVAILABLE, "the node no longer has the shard as it was");
    }
    held.usedNanos.set(System.nanoTime());
    ShardState state = held.frozen.state();
    requireWhole(state, asked);
    Stretch stretch =
        Stretch.read(
            held.frozen.stored().inBulk(),
            asked.generation(),
            asked.from(),
            Spot.startOf(state.info().slots().last() + 1),
            Stretch.FULL_BYTES);
    return new Backups.Page(
        new SlotRange(
            asked.from().slot(),
            stretch.next().isStart() ? stretch.next().slot() - 1 : stretch.next().slot()),
        Parcels.of(stretch.pairs()),
        Item.countUnexpired(stretch.pairs(), state.timeMillis()),
        stretch.next());
  }

  private static void requireWhole(ShardState state, Backups.Next asked) {
    NamespaceInfo tenant = state.tenant(asked.namespace());
    Custody custody = state.custody(asked.namespace());
    if (tenant == null || tenant.generation() != asked.generation()) {
      throw new CallException(
          Fault.INVALID, "a namespace has been cleared, restored or dropped meanwhile");
    } else if (custody != null
        && !custody.markRuns().where(state.info().slots(), mark -> !mark.isWhole()).isEmpty()) {
      throw new CallException(
          Fault.INVALID,
          "namespace '" + tenant.name() + "' is still being copied from another unit");
    }
  }

  private Method.None close(long id) {
    Optional.ofNullable(open.remove(id)).ifPresent(held -> held.frozen.close());
    return Method.NONE;
  }

  private static CallException notLeading() {
    return new CallException(Fault.UNAVAILABLE, "the shard has no leader within reach");
  }
}
