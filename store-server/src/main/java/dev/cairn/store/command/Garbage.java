package dev.cairn.store.command;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for what has expired in one shard, a bounded stretch at a time, round and round. */
public final class Garbage {
  /** The most index entries, and again the most clients, that one search looks at. */
  public static final int MAX_STEPS = 1_024;

  private @Nullable Key nextExpiry;
  private @Nullable Key nextRetry;

  /** What has expired by {@code nowMillis} in the next stretch. */
  public Step.Sweep search(ShardState state, Ordered stored, long nowMillis) {
    SlotRange slots = state.info().slots();
    Span retries = Layout.retries(state.info().id());
    return new Step.Sweep(
        nowMillis,
        state.expiringKeys() == 0
            ? List.of()
            : stored.read(Layout.expiries(), cursor -> keys(cursor, slots, nowMillis)),
        stored.read(retries, cursor -> clients(cursor, retries, nowMillis)));
  }

  private List<Step.Name> keys(Cursor cursor, SlotRange slots, long nowMillis) {
    List<Step.Name> due = new ArrayList<>();
    int bytes = 0;
    Key at = cursor.seek(requireNonNullElse(nextExpiry, Layout.expiries().from()));
    for (int steps = 0;
        at != null && steps < MAX_STEPS && bytes < Limits.FULL_BATCH_BYTES;
        steps++) {
      int namespace = Layout.namespace(at);
      int slot = Layout.slot(at);
      if (slot > slots.last()) {
        at = cursor.seek(Layout.pastNamespace(at));
      } else if (slot < slots.first() || Layout.expiryMillis(at) > nowMillis) {
        at =
            cursor.seek(
                Layout.expiry(namespace, Math.max(slot + 1, slots.first()), 0, new byte[0]));
      } else {
        due.add(new Step.Name(namespace, Layout.expiryKey(at)));
        bytes += at.bytes().length;
        at = cursor.next();
      }
    }
    nextExpiry = at;
    return due;
  }

  private List<Long> clients(Cursor cursor, Span retries, long nowMillis) {
    List<Long> due = new ArrayList<>();
    Key at = cursor.seek(requireNonNullElse(nextRetry, retries.from()));
    for (int steps = 0; at != null && steps < MAX_STEPS; steps++, at = cursor.next()) {
      if (Retries.keepUntilMillis(cursor.value()) <= nowMillis) {
        due.add(Layout.client(at));
      }
    }
    nextRetry = at;
    return due;
  }
}
