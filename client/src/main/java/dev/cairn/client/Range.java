package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Position;
import dev.cairn.protocol.key.SubRange;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which sub-keys, and in which direction. They are ordered by their bytes. Immutable.
 *
 * @param <K> the type of sub-keys
 */
public final class Range<K> {
  final boolean reversed;
  private final @Nullable K prefix;
  private final @Nullable K from;
  private final @Nullable K before;
  private final @Nullable Position resumed;

  private Range(
      @Nullable K prefix,
      @Nullable K from,
      @Nullable K before,
      boolean reversed,
      @Nullable Position resumed) {
    this.prefix = prefix;
    this.from = from;
    this.before = before;
    this.reversed = reversed;
    this.resumed = resumed;
  }

  /**
   * Every sub-key.
   *
   * @param <K> the type of sub-keys
   * @return the range
   */
  public static <K> Range<K> all() {
    return new Range<>(null, null, null, false, null);
  }

  /**
   * The sub-keys whose bytes begin with those of a prefix.
   *
   * @param <K> the type of sub-keys
   * @param prefix encoded by the keys' codec
   * @return the range
   */
  public static <K> Range<K> prefix(K prefix) {
    return new Range<>(requireNonNull(prefix), null, null, false, null);
  }

  /**
   * The same range with a lower end.
   *
   * @param lowest included
   * @return the range
   */
  public Range<K> from(K lowest) {
    return new Range<>(prefix, requireNonNull(lowest), before, reversed, resumed);
  }

  /**
   * The same range with an upper end.
   *
   * @param beyond not included
   * @return the range
   */
  public Range<K> before(K beyond) {
    return new Range<>(prefix, from, requireNonNull(beyond), reversed, resumed);
  }

  /** {@return the same sub-keys, the highest first} */
  public Range<K> reversed() {
    return new Range<>(prefix, from, before, true, resumed);
  }

  /**
   * The same range, going on after a page.
   *
   * @param cursor from a page of this range
   * @return the range
   * @throws IllegalArgumentException if the text is not a cursor
   */
  public Range<K> after(String cursor) {
    return new Range<>(prefix, from, before, reversed, Cursors.parse(cursor));
  }

  /** The narrowest of all its ends. */
  SubRange encode(Function<K, byte[]> codec) {
    byte[] start = prefix == null ? null : codec.apply(prefix);
    byte[] place = resumed == null ? null : resumed.key();
    return new SubRange(
        Stream.of(start, from == null ? null : codec.apply(from), reversed ? null : place)
            .filter(Objects::nonNull)
            .max(Arrays::compareUnsigned)
            .orElse(null),
        Stream.of(
                start == null ? null : past(start),
                before == null ? null : codec.apply(before),
                reversed ? place : null)
            .filter(Objects::nonNull)
            .min(Arrays::compareUnsigned)
            .orElse(null));
  }

  /** The lowest key above all that begin with the prefix, if there is one. */
  private static byte @Nullable [] past(byte[] prefix) {
    for (int length = prefix.length; length > 0; length--) {
      if (prefix[length - 1] != (byte) 0xFF) {
        byte[] next = Arrays.copyOf(prefix, length);
        next[length - 1]++;
        return next;
      }
    }
    return null;
  }
}
