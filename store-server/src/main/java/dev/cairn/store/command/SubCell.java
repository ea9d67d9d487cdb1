package dev.cairn.store.command;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A sub-key. Its key's collection begins with the first of them, and ends with the last. */
final class SubCell extends Cell {
  private final KeyCell parent;
  private final byte[] subKey;
  private boolean loaded;
  private @Nullable Item stored;

  SubCell(KeyCell parent, byte[] subKey) {
    super(parent.keys, parent.key, parent.slot);
    this.parent = parent;
    this.subKey = subKey;
  }

  /** The key that an element's entry in the expiry index names. */
  static byte[] keyIn(byte[] note) {
    return Arrays.copyOfRange(note, 1, note.length);
  }

  @Override
  byte[] subKey() {
    return subKey;
  }

  @Override
  @Nullable Item stored() {
    if (!loaded) {
      Item collection = parent.collection();
      stored = collection == null ? null : Item.from(keys.stored.get(address(collection)));
      loaded = true;
    }
    return stored;
  }

  @Override
  void reclaim() {
    parent.reclaim();
    super.reclaim();
  }

  @Override
  void replace(@Nullable Item next, long version) {
    Item old = stored();
    Item collection = requireNonNullElse(parent.collection(), Item.emptyHash(version));
    Item grown =
        collection.grown(
            version, (next == null ? 0 : 1) - (old == null ? 0 : 1), bytes(next) - bytes(old));
    parent.replace(grown.elements() == 0 ? null : grown, version);
    // A leading byte, as an empty value would stand for none.
    keys.write(
        address(collection),
        old,
        next,
        () -> ByteBuffer.allocate(1 + key.length).put(Keyspace.MARK).put(key).array());
    stored = next;
  }

  private Key address(Item collection) {
    return Layout.element(keys.tenant.generation(), slot, collection.life(), subKey);
  }

  private long bytes(@Nullable Item item) {
    return item == null ? 0 : subKey.length + item.contentBytes();
  }
}
