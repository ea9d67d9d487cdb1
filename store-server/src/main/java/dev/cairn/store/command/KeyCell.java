package dev.cairn.store.command;

import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A key, which holds a string or a collection. */
public final class KeyCell extends Cell {
  private final Key address;
  private boolean loaded;
  private @Nullable Item stored;

  public KeyCell(Keyspace keys, byte[] key) {
    super(keys, key, Slots.of(key));
    this.address = Layout.item(keys.tenant.generation(), slot, key);
  }

  public Key element(long life, byte[] name) {
    return Layout.element(keys.tenant.generation(), slot, life, name);
  }

  public Span elements(long life, SubRange range) {
    return Layout.elements(keys.tenant.generation(), slot, life, range);
  }

  /** Stores an item that has been made or changed as a whole, and gives it. */
  public Item arrive(LongFunction<Item> atVersion) {
    reclaim();
    Item next = atVersion.apply(keys.nextVersion());
    replace(next, next.version());
    keys.announce(
        next.isCollection() ? KeyChange.Kind.CHANGE : KeyChange.Kind.PUT,
        this,
        next.version(),
        next);
    return next;
  }

  /**
   * Counts and announces what another unit has stored by {@code version}, before it is stored here.
   */
  void expect(@Nullable Item next, long version) {
    Item old = stored();
    keys.charge(bytes(next) - bytes(old));
    keys.addLooseEnds(Long.signum(life(next)) - Long.signum(life(old)));
    if (next != null && !next.isHidden()) {
      keys.announce(
          next.isCollection() ? KeyChange.Kind.CHANGE : KeyChange.Kind.PUT,
          this,
          next.version(),
          next,
          keys.nextVersion());
    } else if (old != null && !old.isHidden()) {
      keys.announce(
          old.isExpiredAt(keys.timeMillis()) ? KeyChange.Kind.EXPIRE : KeyChange.Kind.DELETE,
          this,
          version,
          null,
          keys.nextVersion());
    }
  }

  /** Deletes a live key that leaves no garbage, as its elements are gone or go on under another. */
  public void depart() {
    long version = keys.nextVersion();
    store(null, false);
    keys.announce(KeyChange.Kind.DELETE, this, version, null);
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
    return Refused.unlessHash(live());
  }

  /**
   * A collection that ends leaves its elements to the sweeps, so this costs the same at any size.
   */
  @Override
  void replace(@Nullable Item next, long version) {
    store(next, true);
  }

  private void store(@Nullable Item next, boolean leavesGarbage) {
    Item old = keys.mustLookBack() ? stored() : null;
    keys.charge(bytes(next) - bytes(old));
    boolean goesOn = life(old) == life(next);
    if (life(old) != 0 && !goesOn && leavesGarbage) {
      // Its loose end is the garbage's from here on.
      keys.stored.put(Layout.garbage(keys.tenant.generation(), slot, life(old)), Keyspace.MARK);
    } else if (life(old) != 0 && !goesOn) {
      keys.addLooseEnds(-1);
    }
    keys.addLooseEnds(life(next) != 0 && !goesOn ? 1 : 0);
    if (expiringLife(old) != expiringLife(next)) {
      noteOwner(expiringLife(old), Overlay.ABSENT);
      // A leading byte, as an empty value would stand for none.
      noteOwner(
          expiringLife(next),
          ByteBuffer.allocate(1 + key.length).put(Keyspace.MARK).put(key).array());
    }
    keys.write(address, old, next);
    stored = next;
    loaded = true;
  }

  /** The key whose hash has an element that expires, unless that hash has ended. */
  static @Nullable KeyCell ownerOf(Key element, Keyspace keys) {
    byte[] note =
        keys.stored.get(
            Layout.owner(Kind.generation(element), Kind.slot(element), Layout.number(element)));
    return note == null ? null : new KeyCell(keys, Arrays.copyOfRange(note, 1, note.length));
  }

  private void noteOwner(long life, byte[] note) {
    if (life != 0) {
      keys.stored.put(Layout.owner(keys.tenant.generation(), slot, life), note);
    }
  }

  private long bytes(@Nullable Item item) {
    return item == null ? 0 : key.length + item.contentBytes();
  }

  private static long life(@Nullable Item item) {
    return item != null && item.isCollection() ? item.life() : 0;
  }

  private static long expiringLife(@Nullable Item item) {
    return item != null && item.expiring() > 0 ? item.life() : 0;
  }
}
