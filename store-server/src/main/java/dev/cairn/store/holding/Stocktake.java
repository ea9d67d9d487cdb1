package dev.cairn.store.holding;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.storage.Sizes;
import dev.cairn.store.storage.Staging;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reports what a store holds. Sizes are measured afresh every few seconds. For one thread. */
public final class Stocktake {
  private static final long FRESH_NANOS = SECONDS.toNanos(2);

  private final Map<SlotRange, Sizes.Size> measured = new HashMap<>();
  private final Holdings holdings;
  private final Staging staging;
  private final Sizes sizes;
  private long measuredNanos = System.nanoTime();

  public Stocktake(Holdings holdings, Staging staging, Sizes sizes) {
    this.holdings = holdings;
    this.staging = staging;
    this.sizes = sizes;
  }

  /** Blocks. */
  public List<StoreReport.Held> take() {
    if (System.nanoTime() - measuredNanos > FRESH_NANOS) {
      measured.clear();
      measuredNanos = System.nanoTime();
    }
    return holdings.all().stream()
        .map(machine -> describe(machine.data().state(), machine.load().perSecond()))
        .toList();
  }

  private StoreReport.Held describe(ShardState state, long load) {
    ShardInfo info = state.info();
    if (state.isBlank()) {
      measured.remove(info.slots());
      return new StoreReport.Held(info, staging.arrivedBytes(info.id()), 0, true, Map.of(), 0);
    }
    Sizes.Size size = measured.computeIfAbsent(info.slots(), sizes::of);
    Map<Integer, Long> usage =
        state.tenants().byId().values().stream()
            .filter(tenant -> tenant.isCounted() && !tenant.cache())
            .collect(
                toMap(NamespaceInfo::generation, tenant -> state.account(tenant.id()).bytes()));
    return new StoreReport.Held(info, size.bytes(), size.middleSlot(), false, usage, load);
  }
}
