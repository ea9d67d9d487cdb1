package dev.cairn.store.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.cairn.store.engine.Key;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The read cache of all of a node's shards. An empty value says that a key is absent. Thread-safe.
 */
public final class Mdb {
  /** What an entry costs in objects and tables, beyond its bytes. */
  private static final int OVERHEAD_BYTES = 176;

  /** How many keys have been found in it, and how many have not. */
  public record Lookups(long hits, long misses) {}

  final LongAdder hits = new LongAdder();
  final LongAdder misses = new LongAdder();

  private final Cache<Key, byte[]> cache;
  private final Policy<Key, byte[]> unobserved;
  private final AtomicLong bytesUntilHalfFull;

  /** Until the cache is half full, nothing is near eviction, and counting hits is wasted. */
  private volatile boolean counting;

  public Mdb(long capacityBytes) {
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(capacityBytes)
            .<Key, byte[]>weigher(Mdb::weight)
            .executor(Runnable::run)
            .build();
    this.unobserved = cache.policy();
    this.bytesUntilHalfFull = new AtomicLong(capacityBytes / 2);
  }

  public Lookups lookups() {
    return new Lookups(hits.sum(), misses.sum());
  }

  static int weight(Key key, byte[] value) {
    return key.bytes().length + value.length + OVERHEAD_BYTES;
  }

  byte @Nullable [] get(Key key) {
    return counting ? cache.getIfPresent(key) : unobserved.getIfPresentQuietly(key);
  }

  void fill(Key key, byte[] value) {
    cache.put(key, value);
    grow(weight(key, value));
  }

  /** Changes a key only if it is cached, so that writes do not push out what is read. */
  void refresh(Key key, byte[] value) {
    byte[] old = cache.asMap().replace(key, value);
    if (old != null && old.length != value.length) {
      grow(value.length - old.length);
    }
  }

  void evict(Predicate<Key> covered) {
    cache.asMap().keySet().removeIf(covered);
  }

  private void grow(int bytes) {
    if (!counting && bytesUntilHalfFull.addAndGet(-bytes) <= 0) {
      counting = true;
    }
  }
}
