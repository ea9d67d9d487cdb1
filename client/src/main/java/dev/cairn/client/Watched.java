package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Which changes to watch, and from when. Immutable.
 *
 * @param <K> the type of keys
 */
public final class Watched<K> {
  final @Nullable K start;
  final boolean exact;
  final @Nullable String cursor;

  private Watched(@Nullable K start, boolean exact, @Nullable String cursor) {
    this.start = start;
    this.exact = exact;
    this.cursor = cursor;
  }

  /**
   * Every key, from now on.
   *
   * @param <K> the type of keys
   * @return what to watch
   */
  public static <K> Watched<K> all() {
    return new Watched<>(null, false, null);
  }

  /**
   * One key and its sub-keys, from now on.
   *
   * @param <K> the type of keys
   * @param key the key
   * @return what to watch
   */
  public static <K> Watched<K> key(K key) {
    return new Watched<>(requireNonNull(key), true, null);
  }

  /**
   * The keys whose bytes begin with those of a prefix, from now on.
   *
   * @param <K> the type of keys
   * @param prefix encoded by the keys' codec
   * @return what to watch
   */
  public static <K> Watched<K> prefix(K prefix) {
    return new Watched<>(requireNonNull(prefix), false, null);
  }

  /**
   * The same keys, going on where an earlier watch left off.
   *
   * @param earlier from {@link Watch#cursor}, of any client of the cluster
   * @return what to watch
   */
  public Watched<K> from(String earlier) {
    return new Watched<>(start, exact, requireNonNull(earlier));
  }
}
