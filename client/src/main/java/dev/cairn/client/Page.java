package dev.cairn.client;

import dev.cairn.protocol.data.KeyType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Part of a scan or a range. It may be short, or even empty, without being the last.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 * @param entries keys with what they hold: in no useful order for a scan, and in order for a range
 * @param parents the keys that a scan met which hold sub-keys, a list, a set or a sorted set
 * @param cursor for {@link Scan#from} or {@link Range#after}, or empty after the last page
 */
public record Page<K, V>(
    List<Map.Entry<K, Entry<V>>> entries, List<Parent<K>> parents, Optional<String> cursor) {
  /**
   * A key that holds a collection.
   *
   * @param <K> the type of keys
   * @param key the key
   * @param type which kind of collection
   * @param version that of the last change to it or to any of its elements
   * @param expiresAt when it ends with all its elements, if it does
   */
  public record Parent<K>(K key, KeyType type, long version, Optional<Instant> expiresAt) {}

  /** Every page from this one on, each fetched when the stream gets to it. */
  Stream<Page<K, V>> andOn(Function<String, Page<K, V>> fetch) {
    return Stream.iterate(this, Objects::nonNull, page -> page.cursor.map(fetch).orElse(null));
  }
}
