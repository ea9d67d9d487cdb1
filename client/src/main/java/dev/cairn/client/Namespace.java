package dev.cairn.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The keys of one namespace, with calls that block. Thread-safe. A key holds a value, {@link
 * #subKeys}, a {@link #list}, a {@link #set} or a {@link #sortedSet}. Writing a value replaces any
 * of them, and any other call for the wrong type fails as {@code INVALID}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class Namespace<K, V> extends KeyMap<K, V> {
  private final boolean cache;

  Namespace(Conduit conduit, Verbs<K, V> verbs, boolean cache) {
    super(conduit, verbs);
    this.cache = cache;
  }

  /** {@return the same namespace, with calls that return futures} */
  public AsyncNamespace<K, V> async() {
    return new AsyncNamespace<>(conduit, verbs);
  }

  /**
   * {@return calls like those of {@link #async}, whose reads keep their place among the writes to
   * their key}
   */
  public AsyncNamespace<K, V> pipeline() {
    return new AsyncNamespace<>(conduit.with(Conduit.Reads.AMONG_WRITES), verbs);
  }

  /**
   * {@return the same namespace in the client's own unit alone} If it is linked, reads then see
   * that unit's copy, which may be behind, and writes are refused unless the unit is their home.
   */
  public Namespace<K, V> localCopy() {
    return new Namespace<>(conduit.toLocalCopy(), verbs, cache);
  }

  /**
   * Deletes a key. In a linked cache it then goes in every other unit too, even one that is cut off
   * for now.
   *
   * @param key the key
   * @return whether it existed here
   */
  public boolean invalidate(K key) {
    return conduit.await(verbs.invalidate(key));
  }

  /**
   * Adds bytes to the end of a value, or makes them the value of a missing key. Keeps the expiry.
   *
   * @param key the key
   * @param suffix encoded as a value is
   * @return the new length in bytes
   */
  public long append(K key, V suffix) {
    return conduit.await(verbs.append(key, suffix));
  }

  /**
   * Writes a key, and reads what it held.
   *
   * @param key the key
   * @param value the value
   * @param ttl how long it lives
   * @return what it held before, if anything
   */
  public Optional<Entry<V>> getAndSet(K key, V value, Ttl ttl) {
    return conduit.await(verbs.getAndSet(key, value, ttl));
  }

  /**
   * Reads a key, and changes how long it lives.
   *
   * @param key the key
   * @param ttl its new life
   * @return what it holds, with its new version and expiry, or empty if it is missing
   */
  public Optional<Entry<V>> getAndTouch(K key, Ttl ttl) {
    return conduit.await(verbs.getAndTouch(key, ttl));
  }

  /**
   * Deletes a key softly. It is then missing to every call but {@link #getHidden} and a delete,
   * until it expires or is written again.
   *
   * @param key the key
   * @return whether it existed
   */
  public boolean hide(K key) {
    return conduit.await(verbs.hide(key));
  }

  /**
   * Reads a key, even if it is hidden.
   *
   * @param key the key
   * @return what it holds, or empty if it is missing or expired
   */
  public Optional<Entry<V>> getHidden(K key) {
    return conduit.await(verbs.get(key, true));
  }

  /**
   * Treats a key as an ordered map.
   *
   * @param key the key
   * @return a view, made without asking the cluster
   */
  public SubKeys<K, V> subKeys(K key) {
    return new SubKeys<>(conduit, verbs.under(key));
  }

  /**
   * Treats a key as a list.
   *
   * @param key the key
   * @return a view, made without asking the cluster
   */
  public ListKey<V> list(K key) {
    return new ListKey<>(new Statements<>(conduit, verbs.keyBytes(key), verbs.values()));
  }

  /**
   * Treats a key as a set.
   *
   * @param key the key
   * @return a view, made without asking the cluster
   */
  public SetKey<V> set(K key) {
    return new SetKey<>(new Statements<>(conduit, verbs.keyBytes(key), verbs.values()));
  }

  /**
   * Treats a key as a sorted set.
   *
   * @param key the key
   * @return a view, made without asking the cluster
   */
  public SortedSetKey<V> sortedSet(K key) {
    return new SortedSetKey<>(new Statements<>(conduit, verbs.keyBytes(key), verbs.values()));
  }

  /** {@return an empty batch, whose steps will take effect all together or not at all} */
  public Batch<K, V> batch() {
    return new Batch<>(conduit, verbs, new ArrayList<>());
  }

  /**
   * Takes a lock, waiting for as long as another holds it. It is not reentrant, and waiters take
   * their turns in no fixed order.
   *
   * @param key the lock's key, which nothing else should write
   * @param ttl how long the lock outlasts a holder that dies, from 100 ms to a day
   * @return the lock, to be closed
   * @throws CairnException as {@code INVALID} in a cache namespace
   */
  public Lease lock(K key, Duration ttl) {
    return tryLock(key, ttl, Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
  }

  /**
   * As {@link #lock}, with a bound on the wait.
   *
   * @param key the lock's key
   * @param ttl how long the lock outlasts a holder that dies
   * @param wait how long to wait for another holder, which may be zero
   * @return the lock, or empty if another still holds it
   */
  public Optional<Lease> tryLock(K key, Duration ttl, Duration wait) {
    if (cache) {
      throw new CairnException(
          CairnException.Reason.INVALID,
          "an mdb namespace can lose keys unannounced, and so cannot hold locks");
    }
    return new LockKey(conduit.forLocks(), verbs.keyBytes(key), ttl)
        .acquire(NANOSECONDS.convert(wait));
  }

  /**
   * Follows changes. Without a cursor it sees all that happen after this call returns, so a scan
   * that is made after it and the watch together miss nothing.
   *
   * @param watched which keys, and from when
   * @return the watch, to be closed
   * @throws CairnException as {@code INVALID} if the namespace keeps no change feed
   */
  public Watch<K, V> watch(Watched<K> watched) {
    return new Watch<>(conduit.toOwnUnit(null), verbs, watched);
  }

  /**
   * Reads one page. Across the pages of a scan, a key that exists throughout appears exactly once,
   * and one that is created or deleted meanwhile at most once.
   *
   * @param scan which keys, and from where
   * @return the page
   */
  public Page<K, V> scan(Scan<K> scan) {
    return conduit.await(verbs.scan(scan));
  }

  /**
   * Reads every page of a scan, each when the stream gets to it.
   *
   * @param scan which keys, and from where
   * @return the pages
   */
  public Stream<Page<K, V>> pages(Scan<K> scan) {
    return scan(scan).andOn(cursor -> scan(scan.from(cursor)));
  }

  /**
   * As {@link #pages}, for the keys that hold a value.
   *
   * @param scan which keys, and from where
   * @return the keys with what they hold
   */
  public Stream<Map.Entry<K, Entry<V>>> stream(Scan<K> scan) {
    return pages(scan).flatMap(page -> page.entries().stream());
  }
}
