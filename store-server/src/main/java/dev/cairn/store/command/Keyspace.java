package dev.cairn.store.command;

import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.engine.Engine;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import org.jspecify.annotations.Nullable;

/** A shard's keys while one log entry is applied. It keeps versions and the expiry index right. */
final class Keyspace {
  /** Versions follow the time, so that none repeats even after data is restored from elsewhere. */
  private static final int VERSION_BITS_PER_MILLI = 20;

  private static final byte[] INDEXED = {1};

  private final Engine engine;
  private final ShardInfo shard;
  private final long timeMillis;
  private long lastVersion;
  private long expiringKeys;

  Keyspace(Engine engine, ShardState before, long stampMillis) {
    this.engine = engine;
    this.shard = before.info();
    this.timeMillis = Math.max(before.timeMillis(), stampMillis);
    this.lastVersion = before.lastVersion();
    this.expiringKeys = before.expiringKeys();
  }

  static long firstVersionAt(long timeMillis) {
    return timeMillis << VERSION_BITS_PER_MILLI;
  }

  long timeMillis() {
    return timeMillis;
  }

  ShardState stateAt(long index) {
    return new ShardState(shard, index, timeMillis, lastVersion, expiringKeys);
  }

  Cell cell(int namespace, byte[] key) {
    return new Cell(namespace, key);
  }

  private long nextVersion() {
    lastVersion = Math.max(lastVersion + 1, firstVersionAt(timeMillis));
    return lastVersion;
  }

  /** One key, for one change. It is read from the engine only if that is needed. */
  final class Cell {
    private final int namespace;
    private final int slot;
    private final byte[] key;
    private final Key address;
    private boolean loaded;
    private @Nullable Item stored;

    private Cell(int namespace, byte[] key) {
      this.namespace = namespace;
      this.slot = Slots.of(key);
      this.key = key;
      this.address = Layout.item(namespace, slot, key);
    }

    /** What the key holds, unless that has expired. */
    @Nullable Item live() {
      Item item = stored();
      return item == null || item.isExpiredAt(timeMillis) ? null : item;
    }

    Result.Written set(byte[] value, @Nullable Expiry expiry) {
      long expiresAtMillis = resolve(expiry);
      long version = nextVersion();
      unindex();
      engine.put(address, Item.of(value, version, expiresAtMillis).stored());
      if (expiresAtMillis != 0) {
        engine.put(Layout.expiry(namespace, slot, expiresAtMillis, key), INDEXED);
        expiringKeys++;
      }
      return new Result.Written(version, expiresAtMillis);
    }

    Result.Written delete() {
      unindex();
      engine.delete(address);
      return new Result.Written(nextVersion(), 0);
    }

    /** Frees the key's space if it has expired. */
    void reclaim() {
      if (shard.slots().contains(slot) && stored() != null && live() == null) {
        delete();
      }
    }

    private long resolve(@Nullable Expiry expiry) {
      if (expiry instanceof Expiry.After after) {
        return Math.min(timeMillis + after.millis(), Limits.MAX_TIME_MILLIS);
      } else if (expiry instanceof Expiry.At at) {
        return at.epochMillis();
      }
      Item kept = expiry instanceof Expiry.Keep ? live() : null;
      return kept == null ? 0 : kept.expiresAtMillis();
    }

    private void unindex() {
      Item old = expiringKeys == 0 ? null : stored();
      if (old != null && old.expiresAtMillis() != 0) {
        engine.delete(Layout.expiry(namespace, slot, old.expiresAtMillis(), key));
        expiringKeys--;
      }
    }

    private @Nullable Item stored() {
      if (!loaded) {
        byte[] bytes = engine.get(address);
        stored = bytes == null ? null : new Item(bytes);
        loaded = true;
      }
      return stored;
    }
  }
}
