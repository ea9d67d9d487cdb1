package dev.cairn.store.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cairn.store.engine.Key;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The read cache of all of a node's shards. An empty value says that a key is absent. Thread-safe.
 */
public final class Mdb {
  /** What an entry costs in objects and tables, beyond its bytes. */
  static final int OVERHEAD_BYTES = 176;

  private final Cache<Key, byte[]> cache;

  public Mdb(long capacityBytes) {
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(capacityBytes)
            .<Key, byte[]>weigher(Mdb::weight)
            .executor(Runnable::run)
            .build();
  }

  static int weight(Key key, byte[] value) {
    return key.bytes().length + value.length + OVERHEAD_BYTES;
  }

  byte @Nullable [] get(Key key) {
    return cache.getIfPresent(key);
  }

  void fill(Key key, byte[] value) {
    cache.put(key, value);
  }

  /** Changes a key only if it is cached, so that writes do not push out what is read. */
  void refresh(Key key, byte[] value) {
    cache.asMap().replace(key, value);
  }

  void evict(Predicate<Key> covered) {
    cache.asMap().keySet().removeIf(covered);
  }
}
