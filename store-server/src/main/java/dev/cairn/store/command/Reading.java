package dev.cairn.store.command;

import dev.cairn.protocol.data.Position;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a batch of reads. Keys expire by the shard's time alone. The leader's clock only
 * tells when that time has fallen behind, so that it can be moved on before anything is answered.
 */
public final class Reading {
  /** Bounds the work for a page, whatever the keys that it passes over. */
  private static final int MAX_STEPS = 4 * Limits.MAX_BATCH;

  private final long clockMillis;
  private boolean sawDueKey;

  public Reading(long clockMillis) {
    this.clockMillis = clockMillis;
  }

  /** Whether a key was read that has expired by the clock, but not yet by the shard's time. */
  public boolean sawDueKey() {
    return sawDueKey;
  }

  /** Answers a get from what is stored for its key, which is empty if nothing is. */
  public Result get(byte[] stored, ShardState state) {
    Result.Found found = stored.length == 0 ? null : found(stored, state);
    return found == null ? new Result.Missing() : found;
  }

  public Result.Page scan(Read.Scan scan, ShardState state, Ordered stored) {
    SlotRange slots = state.info().slots();
    List<Result.Row> rows = new ArrayList<>();
    Position stop =
        stored.read(
            Layout.items(scan.namespace(), slots), cursor -> fill(rows, scan, state, cursor));
    boolean lastShard = slots.last() == Slots.COUNT - 1;
    return new Result.Page(
        rows, stop != null || lastShard ? stop : Position.startOf(slots.last() + 1));
  }

  /** Adds rows until the page is full, and says where it stopped, or null at the shard's end. */
  private @Nullable Position fill(
      List<Result.Row> rows, Read.Scan scan, ShardState state, Cursor cursor) {
    byte[] prefix = scan.prefix();
    int bytes = 0;
    Key at = cursor.seek(Layout.item(scan.namespace(), scan.from().slot(), scan.from().key()));
    for (int steps = 0; at != null; steps++) {
      int slot = Layout.slot(at);
      byte[] key = Layout.itemKey(at);
      if (rows.size() == scan.limit() || bytes >= Limits.FULL_BATCH_BYTES || steps == MAX_STEPS) {
        return new Position(slot, key);
      }
      int order =
          Arrays.compareUnsigned(
              key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length);
      if (order == 0) {
        Result.Found found = found(cursor.value(), state);
        if (found != null) {
          rows.add(new Result.Row(key, found));
          bytes += key.length + found.sizeBytes();
        }
        at = cursor.next();
      } else {
        at = cursor.seek(Layout.item(scan.namespace(), order < 0 ? slot : slot + 1, prefix));
      }
    }
    return null;
  }

  private Result.@Nullable Found found(byte[] stored, ShardState state) {
    Item item = new Item(stored);
    if (item.isExpiredAt(state.timeMillis())) {
      return null;
    }
    sawDueKey |= item.isExpiredAt(clockMillis);
    return item.found();
  }
}
