package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Pairs;
import org.jspecify.annotations.Nullable;

/**
 * Stores what has come from another unit exactly as it is there, with its versions and expiry
 * times.
 */
final class Patching {
  /** What the home has accepted is never refused for a quota. */
  private static final long ANY_ROOM = Long.MIN_VALUE / 2;

  private Patching() {}

  /** The state after the patch, or null if that was made for another and changes nothing. */
  static @Nullable ShardState apply(Step.Patch patch, ShardState before, Overlay stored) {
    NamespaceInfo tenant = before.tenant(patch.namespace());
    Custody custody = before.custody(patch.namespace());
    SlotRange slots = patch.slots();
    if (tenant == null
        || custody == null
        || requireNonNull(tenant.link()).journal() != patch.journal()
        || tenant.generations().noneMatch(generation -> generation == patch.generation())
        || !before.info().slots().covers(slots)
        || custody.open().stream().anyMatch(slots::overlaps)
        || !custody.markRuns().within(slots).equals(patch.expected())) {
      return null;
    }
    long version = patch.marks().values().stream().mapToLong(Mark::version).max().orElse(0);
    Keyspace keys =
        new Keyspace(
            stored,
            before.advancedTo(before.timeMillis(), Math.max(before.lastVersion(), version)),
            tenant,
            ANY_ROOM);
    Pairs.unpack(
        patch.pairs(),
        (theirs, value) -> {
          Key key = Kind.under(patch.generation(), theirs);
          if (patch.generation() == tenant.generation()) {
            account(keys, key, value, version);
          }
          stored.put(key, value);
        });
    Runs<Mark> marks =
        custody.markRuns().combine(slots, new Runs<>(patch.marks()), (_, next) -> next);
    return Succession.settle(
        keys.state().with(tenant.id(), custody.with(marks, custody.tenureRuns())), tenant);
  }

  private static void account(Keyspace keys, Key key, byte[] value, long version) {
    if (Kind.ITEM.has(key)) {
      Item item = Item.from(value);
      if (keys.mustLookBack() || keys.tenant.feed() != 0 || (item != null && item.isCollection())) {
        new KeyCell(keys, Layout.itemKey(key)).expect(item, version);
      }
    } else if (Kind.EXPIRY.has(key) || Kind.GARBAGE.has(key)) {
      keys.addLooseEnds((value.length == 0 ? 0 : 1) - (keys.stored.get(key) == null ? 0 : 1));
    }
  }
}
