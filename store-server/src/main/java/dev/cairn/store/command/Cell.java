package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.engine.Overlay;
import java.nio.ByteBuffer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A key or a sub-key, for one command. Each command is written once, against this. */
public abstract sealed class Cell permits KeyCell, SubCell {
  public final Keyspace keys;
  public final byte[] key;
  public final int slot;

  Cell(Keyspace keys, byte[] key, int slot) {
    this.keys = keys;
    this.key = key;
    this.slot = slot;
  }

  abstract byte @Nullable [] subKey();

  /** What is there, even if it is hidden or has expired. It is read only once it is needed. */
  abstract @Nullable Item stored();

  /** Stores an item or none, or is {@link Refused} and changes nothing. */
  abstract void replace(@Nullable Item next, long version);

  /** What the cell holds for its users. */
  public final @Nullable Item live() {
    Item item = stored();
    return item != null && keys.isLive(item) ? item : null;
  }

  /** As {@link #live}, for a command that needs a value. */
  final @Nullable Item string() {
    Item item = live();
    if (item != null && item.isCollection()) {
      throw new Refused(Refused.wrongType(item));
    }
    return item;
  }

  /** A copy of its value. */
  public final byte @Nullable [] value() {
    Item item = string();
    return item == null ? null : item.value();
  }

  /** Keeps the expiry, and gives the new length. */
  public final long append(byte[] suffix) {
    byte[] start = requireNonNullElse(value(), Overlay.ABSENT);
    if (start.length + suffix.length > Limits.MAX_VALUE_BYTES) {
      throw new Refused(Refusal.TOO_LARGE);
    }
    set(
        ByteBuffer.allocate(start.length + suffix.length).put(start).put(suffix).array(),
        new Expiry.Keep());
    return (long) start.length + suffix.length;
  }

  /** Deletes whatever is stored, and says whether it was live. */
  public final boolean erase() {
    reclaim();
    boolean wasLive = live() != null;
    if (stored() != null) {
      delete(KeyChange.Kind.DELETE);
    }
    return wasLive;
  }

  public final Result.Written set(byte[] value, @Nullable Expiry expiry) {
    long expiresAtMillis = resolve(expiry);
    if (keys.tenant.feed() != 0) {
      reclaim(); // Watchers hear of an expiry even if no sweep has got to it.
    }
    return change(KeyChange.Kind.PUT, version -> Item.string(value, version, expiresAtMillis));
  }

  /** Changes the expiry of a cell that is live. */
  public final Result.Written renew(@Nullable Expiry expiry) {
    Item item = requireNonNull(live());
    long expiresAtMillis = resolve(expiry);
    return change(
        item.isCollection() ? KeyChange.Kind.TOUCH : KeyChange.Kind.PUT,
        version -> item.renewed(version, expiresAtMillis));
  }

  final Result.Written hide() {
    return change(KeyChange.Kind.DELETE, requireNonNull(string())::hidden);
  }

  /** Deletes what is stored. Watchers have been told of a hidden key already. */
  final Result.Written delete(KeyChange.Kind kind) {
    boolean hidden = requireNonNull(stored()).isHidden();
    long version = keys.nextVersion();
    replace(null, version);
    if (!hidden) {
      keys.announce(kind, this, version, null);
    }
    return new Result.Written(version, 0);
  }

  /** Frees the cell's space if it has expired. */
  void reclaim() {
    Item item = stored();
    if (item != null && item.isExpiredAt(keys.timeMillis())) {
      delete(KeyChange.Kind.EXPIRE);
    }
  }

  private Result.Written change(KeyChange.Kind kind, LongFunction<Item> atVersion) {
    long version = keys.nextVersion();
    Item next = atVersion.apply(version);
    replace(next, version);
    keys.announce(kind, this, version, next.isHidden() ? null : next);
    return new Result.Written(version, next.expiresAtMillis());
  }

  private long resolve(@Nullable Expiry expiry) {
    if (expiry instanceof Expiry.After after) {
      return Math.min(keys.timeMillis() + after.millis(), Limits.MAX_TIME_MILLIS);
    } else if (expiry instanceof Expiry.At at) {
      return at.epochMillis();
    }
    Item kept = expiry instanceof Expiry.Keep ? live() : null;
    return kept == null ? 0 : kept.expiresAtMillis();
  }
}
