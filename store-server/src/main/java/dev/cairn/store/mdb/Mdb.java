package dev.cairn.store.mdb;

import dev.cairn.store.engine.Key;
import java.util.Collection;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The read cache of all of a node's shards. An empty value says that a key is absent. Thread-safe:
 * what changes its size holds its monitor, and all else only one index's lock, or none.
 */
public final class Mdb {
  /** What an item costs in objects, tables and queues, beyond its key and value. */
  public static final int OVERHEAD_BYTES = 56;

  private static final int INDEX_BITS = 8;

  /** How many keys have been found in it, and how many have not. */
  public record Lookups(long hits, long misses) {}

  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  /** Many, so that a write seldom meets a read, and one that grows holds up few. */
  private final HotRing[] indexes =
      Stream.generate(HotRing::new).limit(1 << INDEX_BITS).toArray(HotRing[]::new);

  private final Eviction eviction;

  public Mdb(long capacityBytes) {
    this.eviction = new Eviction(capacityBytes, item -> index(item.tag).remove(item));
  }

  public Lookups lookups() {
    return new Lookups(hits.sum(), misses.sum());
  }

  /** Counts lookups, which callers do a batch at a time. */
  public void count(boolean found, int keys) {
    (found ? hits : misses).add(keys);
  }

  public byte @Nullable [] get(Key key) {
    int tag = key.hashCode();
    return index(tag).get(tag, key.bytes());
  }

  /**
   * Has the processor fetch what some keys' lookups will read. In a loop that does nothing else it
   * waits for many at once, where lookups would each wait in turn, for most of their time.
   */
  public void warm(Collection<Key> keys) {
    int sum = 0;
    for (Key key : keys) {
      sum += index(key.hashCode()).warm(key.hashCode());
    }
    if (sum == Integer.MIN_VALUE) {
      count(true, 0); // The compiler would drop reads of which nothing comes.
    }
  }

  public synchronized void fill(Key key, byte[] value) {
    if (!replace(key, value) && admits(key, value)) {
      CacheItem item = new CacheItem(key.hashCode(), key.bytes(), value);
      index(item.tag).add(item);
      eviction.add(item);
    }
  }

  /** Changes a key only if it is cached, so that writes do not push out what is read. */
  public void refresh(Key key, byte[] value) {
    int tag = key.hashCode();
    if (!index(tag).overwrite(tag, key.bytes(), value)) {
      replace(key, value);
    }
  }

  public synchronized void evict(Predicate<Key> covered) {
    eviction.removeIf(item -> covered.test(new Key(item.key())));
  }

  /** Says whether the key was cached. */
  private synchronized boolean replace(Key key, byte[] value) {
    int tag = key.hashCode();
    CacheItem item = index(tag).item(tag, key.bytes());
    if (item != null && !admits(key, value)) {
      eviction.removeIf(item::equals);
    } else if (item != null) {
      int before = item.size();
      index(tag).set(item, value);
      eviction.resized(item, item.size() - before);
    }
    return item != null;
  }

  private boolean admits(Key key, byte[] value) {
    return eviction.admits((long) key.bytes().length + value.length);
  }

  private HotRing index(int tag) {
    return indexes[tag >>> (Integer.SIZE - INDEX_BITS)];
  }
}
