package dev.cairn.client;

import dev.cairn.protocol.data.Write;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The keys of one namespace, with calls that block. Thread-safe.
 *
 * <p>Every operation on a key is linearizable, and a write that returns is on a majority of disks.
 * A call with no result throws {@link CairnException}, which says whether it may have taken effect.
 * A key over 8 KiB, a value over 8 MiB or a call over 32 MiB throws {@link
 * IllegalArgumentException} before anything is sent. Interrupting a caller ends its wait with a
 * {@code CairnException} and keeps its interrupt flag.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class Namespace<K, V> {
  private final Invoker invoker;
  private final Verbs<K, V> verbs;

  Namespace(Invoker invoker, Verbs<K, V> verbs) {
    this.invoker = invoker;
    this.verbs = verbs;
  }

  /** {@return the same namespace, with calls that return futures} */
  public AsyncNamespace<K, V> async() {
    return new AsyncNamespace<>(invoker, verbs);
  }

  /**
   * Reads a key.
   *
   * @param key the key
   * @return what it holds, or empty if it is missing or expired
   */
  public Optional<Entry<V>> get(K key) {
    return invoker.await(verbs.get(key));
  }

  /**
   * Reads many keys, each atomically but not all at one moment.
   *
   * @param keys the keys, of any shards
   * @return those that exist, in the order asked
   */
  public Map<K, Entry<V>> getAll(Collection<K> keys) {
    return invoker.await(verbs.getAll(keys));
  }

  /**
   * Writes a key, and clears its expiry.
   *
   * @param key the key
   * @param value the value, which may be empty
   * @return the new version
   */
  public long put(K key, V value) {
    return put(key, value, Ttl.none());
  }

  /**
   * Writes a key.
   *
   * @param key the key
   * @param value the value, which may be empty
   * @param ttl how long it lives
   * @return the new version
   */
  public long put(K key, V value, Ttl ttl) {
    return invoker.await(verbs.put(key, value, ttl));
  }

  /**
   * Writes many keys with no expiry, as {@link #putAll(Map, Ttl)} does.
   *
   * @param entries the keys and values, of any shards
   * @return each key's new version
   */
  public Map<K, Long> putAll(Map<K, V> entries) {
    return putAll(entries, Ttl.none());
  }

  /**
   * Writes many keys, each atomically but not all together. If only some were written, the failure
   * is {@link CairnException.Reason#OUTCOME_UNKNOWN}.
   *
   * @param entries the keys and values, of any shards
   * @param ttl how long each lives
   * @return each key's new version
   */
  public Map<K, Long> putAll(Map<K, V> entries, Ttl ttl) {
    return invoker.await(verbs.putAll(entries, ttl));
  }

  /**
   * Writes a key, and clears its expiry, if a condition holds.
   *
   * @param key the key
   * @param expect the condition
   * @param value the value
   * @return what was written, or the version that stood in the way
   */
  public Outcome<V> putIf(K key, Expect expect, V value) {
    return putIf(key, expect, value, Ttl.none());
  }

  /**
   * Writes a key if a condition holds.
   *
   * @param key the key
   * @param expect the condition
   * @param value the value
   * @param ttl how long it lives
   * @return what was written, or the version that stood in the way
   */
  public Outcome<V> putIf(K key, Expect expect, V value, Ttl ttl) {
    return invoker.await(verbs.putIf(key, expect, value, ttl));
  }

  /**
   * Deletes a key.
   *
   * @param key the key
   * @return whether it existed
   */
  public boolean delete(K key) {
    return invoker.await(verbs.delete(key, Write.ANY));
  }

  /**
   * Deletes a key if a condition holds.
   *
   * @param key the key
   * @param expect the condition
   * @return whether it was deleted
   */
  public boolean deleteIf(K key, Expect expect) {
    return invoker.await(verbs.delete(key, expect.version));
  }

  /**
   * Changes how long a key lives, which gives it a new version.
   *
   * @param key the key
   * @param ttl its new life; {@link Ttl#none} makes it permanent
   * @return whether it existed
   */
  public boolean expire(K key, Ttl ttl) {
    return invoker.await(verbs.expire(key, ttl));
  }

  /**
   * Treats a key as a counter.
   *
   * @param key the key
   * @return a view, made without asking the cluster
   */
  public Counter counter(K key) {
    return new Counter(invoker, verbs.namespace(), verbs.keyBytes(key), 0, Ttl.keep());
  }

  /**
   * Reads one page. Across the pages of a scan, a key that exists throughout appears exactly once,
   * and one that is created or deleted meanwhile at most once.
   *
   * @param scan which keys, and from where
   * @return the page
   */
  public Page<K, V> scan(Scan<K> scan) {
    return invoker.await(verbs.scan(scan));
  }

  /**
   * Reads every page of a scan, each when the stream gets to it.
   *
   * @param scan which keys, and from where
   * @return the keys with what they hold
   */
  public Stream<Map.Entry<K, Entry<V>>> stream(Scan<K> scan) {
    return Stream.iterate(
            scan(scan),
            Objects::nonNull,
            page -> page.cursor().map(scan::from).map(this::scan).orElse(null))
        .flatMap(page -> page.entries().stream());
  }
}
