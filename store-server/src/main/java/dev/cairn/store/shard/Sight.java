package dev.cairn.store.shard;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.View;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.store.command.Custody;
import dev.cairn.store.command.ShardState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch of reads may see of a namespace.
 *
 * @param tenant the namespace, under the generation that is read
 * @param readable the slots that may be read, or null for all
 */
record Sight(NamespaceInfo tenant, @Nullable List<SlotRange> readable, boolean local) {
  static Sight of(ShardState state, NamespaceInfo tenant, @Nullable View view) {
    Linkage link = tenant.link();
    if (link == null) {
      // Nothing is stored under 0, and so nothing is stranded.
      return new Sight(
          view == null || view.equals(View.LOCAL) ? tenant : tenant.storedUnder(0, 0), null, false);
    }
    Custody custody = requireNonNull(state.custody(tenant.id()));
    return view == null
        ? new Sight(tenant, custody.open(), false)
        : view.equals(View.LOCAL)
            ? new Sight(tenant, custody.markRuns().where(state.info().slots(), Mark::isWhole), true)
            : new Sight(
                tenant.storedUnder(
                    link.shelf(view.shelf(), view.kind() == View.Kind.STRANDED_DELETES), 0),
                null,
                true);
  }

  /** Each unit has a feed and a usage of its own. */
  boolean allows(Read read) {
    return readable == null
        || read instanceof Read.Changes
        || read instanceof Read.Usage
        || SlotRange.holding(readable, read.slot()) != null;
  }

  Result refuse(Read read) {
    return local
        ? new Result.Refused(Refusal.NOT_COPIED)
        : Result.Refused.notHome(requireNonNull(tenant.link()), read.slot());
  }

  /** How far a scan may go from a slot that is allowed. */
  int lastSlotFrom(int slot) {
    return readable == null
        ? Slots.COUNT - 1
        : requireNonNull(SlotRange.holding(readable, slot)).last();
  }
}
