package dev.cairn.client;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The calls of {@link Namespace}, returning futures in the manner of {@link AsyncKeyMap}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class AsyncNamespace<K, V> extends AsyncKeyMap<K, V> {
  AsyncNamespace(Conduit conduit, Verbs<K, V> verbs) {
    super(conduit, verbs);
  }

  /**
   * As {@link Namespace#append}.
   *
   * @param key the key
   * @param suffix encoded as a value is
   * @return the new length in bytes
   */
  public CompletableFuture<Long> append(K key, V suffix) {
    return conduit.submit(verbs.append(key, suffix));
  }

  /**
   * As {@link Namespace#getAndSet}.
   *
   * @param key the key
   * @param value the value
   * @param ttl how long it lives
   * @return what it held before, if anything
   */
  public CompletableFuture<Optional<Entry<V>>> getAndSet(K key, V value, Ttl ttl) {
    return conduit.submit(verbs.getAndSet(key, value, ttl));
  }

  /**
   * As {@link Namespace#getAndTouch}.
   *
   * @param key the key
   * @param ttl its new life
   * @return what it holds, if anything
   */
  public CompletableFuture<Optional<Entry<V>>> getAndTouch(K key, Ttl ttl) {
    return conduit.submit(verbs.getAndTouch(key, ttl));
  }

  /**
   * As {@link Namespace#invalidate}.
   *
   * @param key the key
   * @return whether it existed here
   */
  public CompletableFuture<Boolean> invalidate(K key) {
    return conduit.submit(verbs.invalidate(key));
  }

  /**
   * As {@link Namespace#hide}.
   *
   * @param key the key
   * @return whether it existed
   */
  public CompletableFuture<Boolean> hide(K key) {
    return conduit.submit(verbs.hide(key));
  }

  /**
   * As {@link Namespace#getHidden}.
   *
   * @param key the key
   * @return what it holds, if anything
   */
  public CompletableFuture<Optional<Entry<V>>> getHidden(K key) {
    return conduit.submit(verbs.get(key, true));
  }

  /**
   * As {@link Namespace#scan}.
   *
   * @param scan which keys, and from where
   * @return the page
   */
  public CompletableFuture<Page<K, V>> scan(Scan<K> scan) {
    return conduit.submit(verbs.scan(scan));
  }
}
