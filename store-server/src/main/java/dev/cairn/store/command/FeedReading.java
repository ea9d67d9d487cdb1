package dev.cairn.store.command;

import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Span;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One page of a change feed as it fills, be it from the newest changes in memory or from disk. */
public final class FeedReading {
  private final List<KeyChange> changes = new ArrayList<>();
  private final Read.Changes asked;
  private final int feed;
  private final SlotRange slots;
  private int bytes;
  private int steps;

  /** A reading of the slots asked for, as far as they are the shard's. */
  public FeedReading(Read.Changes asked, int feed, SlotRange shardSlots) {
    this.asked = asked;
    this.feed = feed;
    this.slots = asked.slots().upTo(shardSlots.last());
  }

  static long lastDropped(byte[] note) {
    return note.length == 0 ? 0 : ByteBuffer.wrap(note).getLong();
  }

  /**
   * From all of a shard's changes after those not wanted, by version, up to {@code lastVersion}.
   */
  public Result.Changes inOrder(Iterable<Map.Entry<Key, byte[]>> newest, long lastVersion) {
    long reached = asked.after();
    long horizon = horizon(lastVersion);
    for (Map.Entry<Key, byte[]> change : newest) {
      Key key = change.getKey();
      if (Layout.number(key) > horizon) {
        break;
      } else if (isFull()) {
        return whole(false, reached);
      } else if (Kind.generation(key) == feed && slots.contains(Kind.slot(key))) {
        add(change.getValue());
      }
      reached = Layout.number(key);
    }
    return whole(false, horizon);
  }

  /** From a view that has every change up to {@code lastVersion}, one slot after another. */
  public Result bySlot(Ordered stored, long lastVersion) {
    long horizon = horizon(lastVersion);
    Span span = Kind.CHANGE.in(feed, slots);
    return stored.read(
        span,
        cursor -> {
          for (Key at = cursor.seek(span.from()); at != null; ) {
            int slot = Kind.slot(at);
            long version = Layout.number(at);
            if (version == 0 && lastDropped(cursor.value()) > asked.after()) {
              return new Result.Refused(Refusal.PAST_RETENTION);
            } else if (isFull()) {
              return new Result.Changes(
                  feed,
                  changes,
                  true,
                  horizon,
                  slot,
                  Math.max(asked.after(), Math.min(horizon, version - 1)));
            } else if (version <= asked.after()) {
              at = cursor.seek(Layout.change(feed, slot, asked.after() + 1));
            } else if (version > horizon) {
              at = cursor.seek(Kind.CHANGE.start(feed, slot + 1));
            } else {
              add(cursor.value());
              at = cursor.next();
            }
          }
          return whole(true, horizon);
        });
  }

  private long horizon(long lastVersion) {
    return asked.after() == Read.Changes.NOW
        ? lastVersion
        : Math.max(asked.after(), Math.min(asked.until(), lastVersion));
  }

  private Result.Changes whole(boolean bySlot, long horizon) {
    return new Result.Changes(feed, changes, bySlot, horizon, slots.last() + 1, 0);
  }

  private boolean isFull() {
    return bytes >= Limits.FULL_BATCH_BYTES || steps++ >= Reading.MAX_STEPS;
  }

  private void add(byte[] stored) {
    KeyChange change = KeyChange.TYPE.decode(stored);
    byte[] key = change.key();
    byte[] prefix = asked.prefix();
    boolean wanted =
        key.length >= prefix.length
            && Arrays.equals(
                key, 0, asked.exact() ? key.length : prefix.length, prefix, 0, prefix.length);
    if (wanted) {
      changes.add(change);
    }
    bytes += wanted ? change.sizeBytes() : stored.length / 16; // Passing over a value is work too.
  }
}
