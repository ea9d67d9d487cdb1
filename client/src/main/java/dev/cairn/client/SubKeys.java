package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.Verb;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The sub-keys of one key, which are ordered, and each have a version and a time to live of their
 * own. Thread-safe. The key exists while it has any, and deleting it deletes them all at once, at a
 * cost that does not depend on their number. If the key holds another type, calls fail as {@code
 * INVALID}.
 *
 * @param <K> the type of sub-keys, which is that of the namespace's keys
 * @param <V> the type of values
 */
public final class SubKeys<K, V> extends KeyMap<K, V> {
  private final byte[] key;

  SubKeys(Conduit conduit, Verbs<K, V> verbs) {
    super(conduit, verbs);
    this.key = requireNonNull(verbs.parent());
  }

  /** {@return the same sub-keys, with calls that return futures} */
  public AsyncKeyMap<K, V> async() {
    return new AsyncKeyMap<>(conduit, verbs);
  }

  /** {@return how many there are} */
  public long count() {
    return conduit.await(Statements.request(Verb.HLEN, List.of(key), RespReader::number));
  }

  /**
   * Reads one page of a range, as it is at one moment.
   *
   * @param range which sub-keys, and from where
   * @param limit the most entries in the page, from 1 to 4,096; it also ends at about 1 MiB
   * @return the page
   */
  public Page<K, V> range(Range<? super K> range, int limit) {
    return verbs.page(read(range, limit, false));
  }

  /**
   * As {@link #range}, without the values.
   *
   * @param range which sub-keys, and from where
   * @param limit the most in the page, from 1 to 4,096
   * @return the page
   */
  public KeyPage<K> keys(Range<? super K> range, int limit) {
    Result.Page page = read(range, limit, true);
    return new KeyPage<>(
        page.rows().stream().map(row -> verbs.keys().decode(row.key())).toList(),
        Optional.ofNullable(page.next()).map(Cursors::of));
  }

  /**
   * Reads every page of a range, each when the stream gets to it.
   *
   * @param range which sub-keys
   * @return them, in the range's order, with what they hold
   */
  public Stream<Map.Entry<K, Entry<V>>> stream(Range<? super K> range) {
    return range(range, Scan.DEFAULT_LIMIT)
        .andOn(cursor -> range(range.after(cursor), Scan.DEFAULT_LIMIT))
        .flatMap(page -> page.entries().stream());
  }

  /**
   * Deletes a range, the lowest first. Up to 1,024 sub-keys go at once, and more in as many steps,
   * so a failure after the first is {@code OUTCOME_UNKNOWN}.
   *
   * @param range which sub-keys
   * @return how many were deleted
   */
  public long deleteRange(Range<? super K> range) {
    var command = new Write.DeleteRange(key, encode(range));
    for (long deleted = 0; ; ) {
      try {
        Result.Counted step = conduit.await(Request.of(command, Result.Counted.class::cast));
        deleted += step.value();
        if (step.applied()) {
          return deleted;
        }
      } catch (CairnException e) {
        throw deleted == 0
            ? e
            : new CairnException(
                CairnException.Reason.OUTCOME_UNKNOWN,
                "only part of the range was deleted (" + e.getMessage() + ")");
      }
    }
  }

  private Result.Page read(Range<? super K> range, int limit, boolean keysOnly) {
    return conduit.await(
        Request.of(
            new Read.Range(key, encode(range), range.reversed, limit, keysOnly),
            Result.Page.class::cast));
  }

  @SuppressWarnings(
      "unchecked") // The wildcard is there for Range.all().reversed(), which has no ends.
  private SubRange encode(Range<? super K> range) {
    return range.encode(end -> verbs.keyBytes((K) end));
  }
}
