package dev.cairn.client;

import dev.cairn.protocol.data.Write;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The calls of {@link KeyMap}, returning futures. Thread-safe.
 *
 * <p>One client's writes to one key take effect in the order issued. A read sees a write only once
 * that write's future has completed. A future fails with {@link CairnException}, while arguments
 * past a limit throw at once. Cancelling a future does not stop its operation.
 *
 * <p>Futures complete on the client's threads, which leave its I/O to another if they are held up,
 * so a callback may block, even on this client. While 64 MiB of operations are under way, a call
 * waits for room, and fails as {@link CairnException.Reason#BUSY} if there is none by its deadline.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public sealed class AsyncKeyMap<K, V> permits AsyncNamespace {
  final Conduit conduit;
  final Verbs<K, V> verbs;

  AsyncKeyMap(Conduit conduit, Verbs<K, V> verbs) {
    this.conduit = conduit;
    this.verbs = verbs;
  }

  /**
   * As {@link KeyMap#get}.
   *
   * @param key the key
   * @return what it holds, if anything
   */
  public CompletableFuture<Optional<Entry<V>>> get(K key) {
    return conduit.submit(verbs.get(key, false));
  }

  /**
   * As {@link KeyMap#getAll}.
   *
   * @param keys the keys
   * @return those that exist
   */
  public CompletableFuture<Map<K, Entry<V>>> getAll(Collection<K> keys) {
    return conduit.submit(verbs.getAll(keys));
  }

  /**
   * As {@link KeyMap#put(Object, Object)}.
   *
   * @param key the key
   * @param value the value
   * @return the new version
   */
  public CompletableFuture<Long> put(K key, V value) {
    return put(key, value, Ttl.none());
  }

  /**
   * As {@link KeyMap#put(Object, Object, Ttl)}.
   *
   * @param key the key
   * @param value the value
   * @param ttl how long it lives
   * @return the new version
   */
  public CompletableFuture<Long> put(K key, V value, Ttl ttl) {
    return conduit.submit(verbs.put(key, value, ttl));
  }

  /**
   * As {@link KeyMap#putAll(Map)}.
   *
   * @param entries the keys and values
   * @return each key's new version
   */
  public CompletableFuture<Map<K, Long>> putAll(Map<K, V> entries) {
    return putAll(entries, Ttl.none());
  }

  /**
   * As {@link KeyMap#putAll(Map, Ttl)}.
   *
   * @param entries the keys and values
   * @param ttl how long each lives
   * @return each key's new version
   */
  public CompletableFuture<Map<K, Long>> putAll(Map<K, V> entries, Ttl ttl) {
    return conduit.submit(verbs.putAll(entries, ttl));
  }

  /**
   * As {@link KeyMap#putIf(Object, Expect, Object)}.
   *
   * @param key the key
   * @param expect the condition
   * @param value the value
   * @return the outcome
   */
  public CompletableFuture<Outcome<V>> putIf(K key, Expect expect, V value) {
    return putIf(key, expect, value, Ttl.none());
  }

  /**
   * As {@link KeyMap#putIf(Object, Expect, Object, Ttl)}.
   *
   * @param key the key
   * @param expect the condition
   * @param value the value
   * @param ttl how long it lives
   * @return the outcome
   */
  public CompletableFuture<Outcome<V>> putIf(K key, Expect expect, V value, Ttl ttl) {
    return conduit.submit(verbs.putIf(key, expect, value, ttl));
  }

  /**
   * As {@link KeyMap#delete}.
   *
   * @param key the key
   * @return whether it existed
   */
  public CompletableFuture<Boolean> delete(K key) {
    return conduit.submit(verbs.delete(key, Write.ANY));
  }

  /**
   * As {@link KeyMap#deleteIf}.
   *
   * @param key the key
   * @param expect the condition
   * @return whether it was deleted
   */
  public CompletableFuture<Boolean> deleteIf(K key, Expect expect) {
    return conduit.submit(verbs.delete(key, expect.version));
  }

  /**
   * As {@link KeyMap#expire}.
   *
   * @param key the key
   * @param ttl its new life
   * @return whether it existed
   */
  public CompletableFuture<Boolean> expire(K key, Ttl ttl) {
    return conduit.submit(verbs.expire(key, ttl));
  }

  /**
   * As {@link KeyMap#deleteAll}.
   *
   * @param keys the keys
   * @return how many existed
   */
  public CompletableFuture<Long> deleteAll(Collection<K> keys) {
    return conduit.submit(verbs.deleteAll(keys));
  }
}
