package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import org.jspecify.annotations.Nullable;

/** A key, which holds a string or a collection. */
final class KeyCell extends Cell {
  private final Key address;
  private boolean loaded;
  private @Nullable Item stored;

  KeyCell(Keyspace keys, byte[] key) {
    super(keys, key, Slots.of(key));
    this.address = Layout.item(keys.tenant.generation(), slot, key);
  }

  @Override
  byte @Nullable [] subKey() {
    return null;
  }

  @Override
  @Nullable Item stored() {
    if (!loaded) {
      stored = Item.from(keys.stored.get(address));
      loaded = true;
    }
    return stored;
  }

  /** As {@link #live}, for a command on sub-keys. */
  @Nullable Item collection() {
    Item item = live();
    if (item != null && !item.isCollection()) {
      throw new Refused(Refusal.HAS_VALUE);
    }
    return item;
  }

  /**
   * A collection that ends leaves its elements to the sweeps, so this costs the same at any size.
   */
  @Override
  void replace(@Nullable Item next, long version) {
    Item old = keys.mustLookBack() ? stored() : null;
    keys.charge(bytes(next) - bytes(old), entries(next) - entries(old));
    boolean goesOn =
        isCollection(old)
            && isCollection(next)
            && requireNonNull(old).life() == requireNonNull(next).life();
    if (isCollection(old) && !goesOn) {
      // Its loose end is the garbage's from here on.
      keys.stored.put(
          Layout.garbage(keys.tenant.generation(), slot, requireNonNull(old).life()),
          Keyspace.MARK);
    }
    keys.addLooseEnds(isCollection(next) && !goesOn ? 1 : 0);
    keys.write(address, old, next, () -> Keyspace.MARK);
    stored = next;
    loaded = true;
  }

  private long bytes(@Nullable Item item) {
    return item == null ? 0 : key.length + item.contentBytes();
  }

  private static long entries(@Nullable Item item) {
    return item == null ? 0 : 1 + item.elements();
  }

  private static boolean isCollection(@Nullable Item item) {
    return item != null && item.isCollection();
  }
}
