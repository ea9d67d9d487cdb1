package dev.cairn.store.collection;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.store.command.Cell;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.command.Keyspace;
import dev.cairn.store.command.SubCell;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;

/**
 * The sub-keys of a cell that is missing or holds some. Unlike a tree's, their changes hold at
 * once.
 */
public final class Hash {
  private final KeyCell cell;
  private final Keyspace keys;

  public Hash(KeyCell cell) {
    this.cell = cell;
    this.keys = cell.keys;
  }

  public Cell field(byte[] name) {
    keys.step();
    return new SubCell(cell, name);
  }

  public boolean exists() {
    return cell.live() != null;
  }

  /** Those that have expired and wait for a sweep are found at the start of the slot's index. */
  public long size() {
    Item item = cell.live();
    if (item == null || item.expiring() == 0) {
      return item == null ? 0 : item.elements();
    }
    long[] live = {item.elements()};
    keys.stored.walk(
        Kind.EXPIRY.in(keys.tenant.generation(), new SlotRange(cell.slot, cell.slot)),
        false,
        (indexed, _) -> {
          Key expiring = Layout.expiring(indexed);
          if (Kind.ELEMENT.has(expiring)
              && Layout.number(expiring) == item.life()
              && keys.hasPassed(Layout.number(indexed))) {
            live[0]--;
          }
          return Layout.number(indexed) <= keys.nowMillis();
        });
    return live[0];
  }

  /** Goes over the live fields of a range while the visitor says so. */
  public void walk(SubRange range, boolean reversed, BiPredicate<byte[], Item> visitor) {
    Item item = cell.live();
    if (item != null) {
      keys.stored.walk(
          cell.elements(item.life(), range),
          reversed,
          (element, stored) -> {
            keys.step();
            Item field = new Item(stored);
            return keys.hasPassed(field.expiresAtMillis())
                || visitor.test(Layout.subKey(element), field);
          });
    }
  }

  public void forEach(BiConsumer<byte[], Item> action) {
    walk(
        SubRange.ALL,
        false,
        (name, field) -> {
          action.accept(name, field);
          return true;
        });
  }

  /**
   * Some field, by chance. Fields have no ranks, so it halves the range of names between the first
   * and the last a number of times, which favours those with few neighbours.
   */
  public byte[] anyField(BooleanSupplier coin) {
    byte[] low = edge(SubRange.ALL, false);
    byte[] high = edge(SubRange.ALL, true);
    for (int halvings = 0; halvings < 24 && Arrays.compareUnsigned(low, high) < 0; halvings++) {
      int at = Arrays.mismatch(low, high);
      byte[] middle = Arrays.copyOf(high, at + 1);
      middle[at] = (byte) (((at < low.length ? low[at] & 0xFF : -1) + (high[at] & 0xFF) + 1) / 2);
      if (coin.getAsBoolean()) {
        low = edge(new SubRange(middle, null), false);
      } else {
        high = edge(new SubRange(null, middle), true);
      }
    }
    return low;
  }

  private byte[] edge(SubRange range, boolean last) {
    byte[][] found = {Overlay.ABSENT};
    walk(
        range,
        last,
        (name, _) -> {
          found[0] = name;
          return false;
        });
    return found[0];
  }
}
