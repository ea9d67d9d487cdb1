package dev.cairn.store.command;

import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import io.protostuff.Tag;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The retry table, which makes a write take effect at most once. It has one record per client: the
 * results of the writes that the client has not confirmed.
 *
 * <p>A client's batch is always its oldest unresolved writes, in order. So a number that is at or
 * below the last one applied, and has no result here, comes from a batch that the client gave up.
 */
public final class Retries {
  /** How long after it was first sent a write can be retried. */
  static final long KEEP_MILLIS = 10 * 60_000;

  private static final int MAX_RESULT_BYTES = 16 << 20;
  private static final int MAX_WRITTEN_BYTES = 32 << 20;

  /** An entry, or a batch of reads, takes no further command once it has worked so much. */
  static final int FULL_WORK_BYTES = 128 << 20;

  private record Results(@Tag(1) long[] numbers, @Tag(2) List<Result> results) {}

  private static final MessageType<Results> RESULTS = MessageType.of(Results.class);

  /** The last number and the end of the record's life precede the results, seldom decoded. */
  private static final int HEADER_BYTES = 2 * Long.BYTES;

  private final Overlay stored;
  private final int shard;
  private final long timeMillis;
  private long resultBytes;

  Retries(Overlay stored, int shard, long timeMillis) {
    this.stored = stored;
    this.shard = shard;
    this.timeMillis = timeMillis;
  }

  /** A copy of a shard's whole table for the shard that it splits off. */
  public static List<Map.Entry<Key, byte[]>> inheritance(int parent, int child, Ordered stored) {
    Span table = Layout.retries(parent);
    return stored.read(
        table,
        cursor -> {
          List<Map.Entry<Key, byte[]>> copies = new ArrayList<>();
          for (Key at = cursor.seek(table.from()); at != null; at = cursor.next()) {
            copies.add(Map.entry(Layout.retry(child, Layout.client(at)), cursor.value()));
          }
          return copies;
        });
  }

  /**
   * Whether the entry has used up its memory or time. A small command can write or return a large
   * value.
   */
  boolean isSpent() {
    return resultBytes >= MAX_RESULT_BYTES
        || stored.writtenBytes() >= MAX_WRITTEN_BYTES
        || stored.workBytes() >= FULL_WORK_BYTES;
  }

  /** Answers a batch, with {@code command} for its new writes, until the results fill a reply. */
  Reply applyOnce(Writes batch, Function<Write, Result> command) {
    if (batch.oldestMillis() <= timeMillis - KEEP_MILLIS
        || batch.newestMillis() > timeMillis + KEEP_MILLIS) {
      return new Reply.Forgotten(timeMillis, 0);
    }
    Key key = Layout.retry(shard, batch.client());
    byte[] record = stored.get(key);
    long[] numbers = batch.numbers();
    List<Result> results = new ArrayList<>(numbers.length);
    if (record != null && !recall(record, numbers, results)) {
      return new Reply.Forgotten(timeMillis, 0);
    }
    int recalled = results.size();
    long bytes = results.stream().mapToLong(Result::sizeBytes).sum();
    while (results.size() < numbers.length && bytes < Limits.FULL_BATCH_BYTES && !isSpent()) {
      Result result = command.apply(batch.commands().get(results.size()));
      results.add(result);
      bytes += result.sizeBytes();
    }
    resultBytes += bytes;
    if (results.size() > recalled) {
      long keepUntilMillis = Math.max(timeMillis, batch.newestMillis()) + KEEP_MILLIS;
      byte[] encoded = RESULTS.encode(new Results(Arrays.copyOf(numbers, results.size()), results));
      stored.put(
          key,
          ByteBuffer.allocate(HEADER_BYTES + encoded.length)
              .putLong(numbers[results.size() - 1])
              .putLong(Math.max(keepUntilMillis, record == null ? 0 : keepUntilMillis(record)))
              .put(encoded)
              .array());
    }
    return Reply.Served.of(results, timeMillis);
  }

  /** Drops a client's record if no retry can need it any more. */
  void reclaim(long client) {
    Key key = Layout.retry(shard, client);
    byte[] record = stored.get(key);
    if (record != null && keepUntilMillis(record) <= timeMillis) {
      stored.delete(key);
    }
  }

  static long keepUntilMillis(byte[] record) {
    return ByteBuffer.wrap(record).getLong(Long.BYTES);
  }

  /** Adds the results of the writes that were applied before, unless one of them has none. */
  private static boolean recall(byte[] record, long[] numbers, List<Result> results) {
    long last = ByteBuffer.wrap(record).getLong();
    if (numbers[0] > last) {
      return true;
    }
    Results known = RESULTS.decode(Arrays.copyOfRange(record, HEADER_BYTES, record.length));
    for (int i = 0; i < numbers.length && numbers[i] <= last; i++) {
      int position = Arrays.binarySearch(known.numbers, numbers[i]);
      if (position < 0) {
        return false;
      }
      results.add(known.results.get(position));
    }
    return true;
  }
}
