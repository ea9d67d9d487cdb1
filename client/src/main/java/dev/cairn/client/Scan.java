package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Position;
import org.jspecify.annotations.Nullable;

/**
 * Which page of which keys to read. Immutable.
 *
 * @param <K> the type of keys
 */
public final class Scan<K> {
  static final int DEFAULT_LIMIT = 1_000;

  final @Nullable K prefix;
  final Position from;
  final int limit;

  private Scan(@Nullable K prefix, Position from, int limit) {
    this.prefix = prefix;
    this.from = from;
    this.limit = limit;
  }

  /**
   * Every key.
   *
   * @param <K> the type of keys
   * @return the first page's scan
   */
  public static <K> Scan<K> all() {
    return new Scan<>(null, Position.startOf(0), DEFAULT_LIMIT);
  }

  /**
   * The keys whose bytes begin with those of a prefix.
   *
   * @param <K> the type of keys
   * @param prefix encoded by the keys' codec
   * @return the first page's scan
   */
  public static <K> Scan<K> prefix(K prefix) {
    return new Scan<>(requireNonNull(prefix), Position.startOf(0), DEFAULT_LIMIT);
  }

  /**
   * The same scan with another page size.
   *
   * @param limit the most entries in a page, from 1 to 4,096; 1,000 by default
   * @return the scan
   */
  public Scan<K> limit(int limit) {
    return new Scan<>(prefix, from, limit);
  }

  /**
   * The same scan, going on after a page.
   *
   * @param cursor from {@link Page#cursor}, of any client of the cluster
   * @return the scan
   * @throws IllegalArgumentException if the text is not a cursor
   */
  public Scan<K> from(String cursor) {
    return new Scan<>(prefix, Cursors.parse(cursor), limit);
  }
}
