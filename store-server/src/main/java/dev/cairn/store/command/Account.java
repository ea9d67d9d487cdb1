package dev.cairn.store.command;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Span;
import io.protostuff.Tag;

/**
 * What a shard keeps count of for one namespace.
 *
 * @param looseEnds at least the number of its collections, garbage and expiring keys. With none, a
 *     put need not read what it overwrites. Both halves of a split inherit it
 * @param bytes of keys and values, while the namespace is counted
 * @param exact whether that includes what was there before counting began, or before a split
 */
public record Account(@Tag(1) long looseEnds, @Tag(2) long bytes, @Tag(4) boolean exact) {
  public static final Account NONE = new Account(0, 0, false);

  /** The bytes that are stored for a namespace in some slots. It reads them all. */
  public static Account count(int generation, SlotRange slots, Ordered stored) {
    Span items = Kind.ITEM.in(generation, slots);
    return stored.read(
        items,
        cursor -> {
          long bytes = 0;
          for (Key at = cursor.seek(items.from()); at != null; at = cursor.next()) {
            bytes += Layout.itemKey(at).length + new Item(cursor.value()).contentBytes();
          }
          return new Account(0, bytes, true);
        });
  }

  Account part(double fraction) {
    return new Account(looseEnds, (long) (fraction * (double) bytes), false);
  }
}
