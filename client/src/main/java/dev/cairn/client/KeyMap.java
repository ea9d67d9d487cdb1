package dev.cairn.client;

import dev.cairn.protocol.data.Write;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/**
 * The keys of a {@link Namespace}, or the {@link SubKeys} of one key, with calls that block.
 * Thread-safe.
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
public abstract sealed class KeyMap<K, V> permits Namespace, SubKeys {
  final Conduit conduit;
  final Verbs<K, V> verbs;

  KeyMap(Conduit conduit, Verbs<K, V> verbs) {
    this.conduit = conduit;
    this.verbs = verbs;
  }

  /**
   * Reads a key.
   *
   * @param key the key
   * @return what it holds, or empty if it is missing or expired
   */
  public Optional<Entry<V>> get(K key) {
    return conduit.await(verbs.get(key, false));
  }

  /**
   * Reads many keys, each atomically but not all at one moment.
   *
   * @param keys the keys, of any shards
   * @return those that exist, in the order asked
   */
  public Map<K, Entry<V>> getAll(Collection<K> keys) {
    return conduit.await(verbs.getAll(keys));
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
    return conduit.await(verbs.put(key, value, ttl));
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
    return conduit.await(verbs.putAll(entries, ttl));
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
    return conduit.await(verbs.putIf(key, expect, value, ttl));
  }

  /**
   * Deletes a key.
   *
   * @param key the key
   * @return whether it existed
   */
  public boolean delete(K key) {
    return conduit.await(verbs.delete(key, Write.ANY));
  }

  /**
   * Deletes a key if a condition holds.
   *
   * @param key the key
   * @param expect the condition
   * @return whether it was deleted
   */
  public boolean deleteIf(K key, Expect expect) {
    return conduit.await(verbs.delete(key, expect.version));
  }

  /**
   * Changes how long a key lives, which gives it a new version.
   *
   * @param key the key
   * @param ttl its new life; {@link Ttl#none} makes it permanent
   * @return whether it existed
   */
  public boolean expire(K key, Ttl ttl) {
    return conduit.await(verbs.expire(key, ttl));
  }

  /**
   * Treats a key as a counter.
   *
   * @param key the key
   * @return a view, made without asking the cluster
   */
  public Counter counter(K key) {
    return new Counter(conduit, verbs.name(key), 0, Ttl.keep());
  }

  /**
   * Deletes many keys, each atomically but not all together.
   *
   * @param keys the keys
   * @return how many existed
   */
  public long deleteAll(Collection<K> keys) {
    return conduit.await(verbs.deleteAll(keys));
  }

  /**
   * Changes a value, and keeps its expiry. It reads, calls {@code change}, and writes unless
   * another write came between, in which case it starts again until the time-out, and then fails as
   * {@code BUSY}. It never starts again after an unknown outcome.
   *
   * @param key the key
   * @param change may be called several times, so it should have no other effect
   * @return what was written, or empty if the key is missing
   */
  public Optional<Entry<V>> update(K key, UnaryOperator<V> change) {
    return update(key, Optional.empty(), change);
  }

  /**
   * As {@link #update(Object, UnaryOperator)}, for a key that may be missing.
   *
   * @param key the key
   * @param initial what {@code change} is given if it is
   * @param change may be called several times
   * @return what was written
   */
  public Entry<V> updateOr(K key, V initial, UnaryOperator<V> change) {
    return update(key, Optional.of(initial), change).orElseThrow();
  }

  private Optional<Entry<V>> update(K key, Optional<V> initial, UnaryOperator<V> change) {
    long deadlineNanos = conduit.invoker().deadlineNanos();
    for (int conflicts = 0; ; conflicts++) {
      Optional<Entry<V>> seen =
          conduit.with(Conduit.Reads.FROM_LEADER).await(verbs.get(key, false));
      Optional<V> value = seen.map(Entry::value).or(() -> initial);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      Expect unchanged = seen.map(entry -> Expect.version(entry.version())).orElse(Expect.absent());
      if (putIf(key, unchanged, change.apply(value.get()), Ttl.keep())
          instanceof Outcome.Applied<V> applied) {
        return Optional.of(applied.entry());
      }
      if (System.nanoTime() - deadlineNanos >= 0) {
        throw new CairnException(
            CairnException.Reason.BUSY, "other writes to the key kept coming between");
      }
      Cluster.pause(ThreadLocalRandom.current().nextInt(1 << Math.min(conflicts, 5)));
    }
  }
}
