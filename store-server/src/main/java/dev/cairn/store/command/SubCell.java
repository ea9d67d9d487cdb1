package dev.cairn.store.command;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.engine.Key;
import org.jspecify.annotations.Nullable;

/** A sub-key. Its key's collection begins with the first of them, and ends with the last. */
public final class SubCell extends Cell {
  private final KeyCell parent;
  private final byte[] subKey;
  private boolean loaded;
  private @Nullable Item stored;

  public SubCell(KeyCell parent, byte[] subKey) {
    super(parent.keys, parent.key, parent.slot);
    this.parent = parent;
    this.subKey = subKey;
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
    if (subKey.length > Limits.MAX_KEY_BYTES) {
      throw new Refused(Refusal.NAME_TOO_LARGE);
    }
    Item old = stored();
    Item hash =
        requireNonNullElse(parent.collection(), Item.empty(KeyType.HASH, version))
            .withField(version, subKey.length, old, next);
    parent.replace(hash.elements() == 0 ? null : hash, version);
    keys.write(address(hash), old, next);
    stored = next;
  }

  private Key address(Item collection) {
    return parent.element(collection.life(), subKey);
  }
}
