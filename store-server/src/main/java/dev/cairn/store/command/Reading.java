package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Position;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Engine;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import dev.cairn.store.verb.Bookmarks;
import dev.cairn.store.verb.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a batch of reads of a namespace's keys. They expire by the shard's time alone. The
 * leader's clock only tells when that time has fallen behind, so that it can be moved on before
 * anything is answered.
 */
public final class Reading {
  /** Bounds the work for a page, whatever the keys that it passes over. */
  static final int MAX_STEPS = 4 * Limits.MAX_BATCH;

  private static final Result MISSING = new Result.Missing();

  private final ShardState state;
  private final NamespaceInfo tenant;
  private final int generation;
  private final Bookmarks bookmarks;
  private final long clockMillis;
  private boolean sawDueKey;
  private long workBytes;

  public Reading(ShardState state, NamespaceInfo tenant, long clockMillis, Bookmarks bookmarks) {
    this.state = state;
    this.tenant = tenant;
    this.bookmarks = bookmarks;
    this.generation = tenant.generation();
    this.clockMillis = clockMillis;
  }

  /** The results of the first reads: as many as make a reply of bounded size and work. */
  public List<Result> answerSome(List<Read> reads, IntFunction<Result> answer) {
    List<Result> results = new ArrayList<>(reads.size());
    for (int bytes = 0;
        results.size() < reads.size()
            && bytes < Limits.FULL_BATCH_BYTES
            && workBytes < Retries.FULL_WORK_BYTES; ) {
      Read read = reads.get(results.size());
      Result result = answer.apply(results.size());
      results.add(result);
      bytes +=
          read instanceof Read.Scan || read instanceof Read.Changes
              ? Limits.FULL_BATCH_BYTES
              : result.sizeBytes();
    }
    return results;
  }

  /** Whether a key was read that has expired by the clock, but not yet by the shard's time. */
  public boolean sawDueKey() {
    return sawDueKey;
  }

  public Result answer(Read read, Engine engine) {
    return answer(read, engine, Slots.COUNT - 1);
  }

  /** A scan ends its page at {@code lastSlot}, as it would at the end of the shard. */
  public Result answer(Read read, Engine engine, int lastSlot) {
    try {
      if (Read.unshared(read) instanceof Read.Get get) {
        return get.subKey() == null
            ? get(read, engine.get(item(get.key())))
            : atOneMoment(List.of(get.key()), engine, view -> getSub(read, get, view));
      } else if (read instanceof Read.Await await) {
        return await(await, engine);
      } else if (read instanceof Read.Scan scan) {
        return engine.look(stored -> scan(scan, stored, lastSlot));
      } else if (read instanceof Read.Range range) {
        return engine.look(stored -> range(range, stored));
      }
      return read instanceof Read.Query query
          ? atOneMoment(query.statement().keys(), engine, view -> run(query, view, lastSlot))
          : new Result.Refused(Refusal.FAULT);
    } catch (Refused refused) {
      return new Result.Refused(refused.refusal);
    }
  }

  /** Answers a get, shared or not, from what is stored for it, which is empty if nothing is. */
  public Result get(Read read, byte[] stored) {
    Read.Get get = (Read.Get) Read.unshared(read);
    Item item = unexpired(stored);
    if (item == null || (item.isHidden() && !get.evenHidden())) {
      return MISSING;
    } else if (item.isCollection()) {
      return new Result.Refused(Refused.wrongType(item));
    }
    return read instanceof Read.Shared shared && shared.version() == item.version()
        ? new Result.Unchanged()
        : item.found(true);
  }

  private Result getSub(Read read, Read.Get get, Engine engine) {
    Item collection = collection(engine.get(item(get.key())));
    return collection == null
        ? MISSING
        : get(
            read,
            engine.get(
                Layout.element(
                    generation, get.slot(), collection.life(), requireNonNull(get.subKey()))));
  }

  private Result scan(Read.Scan scan, Ordered stored, int lastSlot) {
    SlotRange slots = state.info().slots().upTo(lastSlot);
    Rows rows = new Rows(scan.limit());
    Position stop =
        stored.read(Kind.ITEM.in(generation, slots), cursor -> fill(rows, scan, cursor));
    return new Result.Page(
        rows.rows,
        stop != null || slots.last() == Slots.COUNT - 1
            ? stop
            : Position.startOf(slots.last() + 1));
  }

  /** Adds rows until the page is full, and says where it stopped, or null at the shard's end. */
  private @Nullable Position fill(Rows rows, Read.Scan scan, Cursor cursor) {
    byte[] prefix = scan.prefix();
    for (Key at = cursor.seek(Layout.item(generation, scan.from().slot(), scan.from().key()));
        at != null; ) {
      int slot = Kind.slot(at);
      byte[] key = Layout.itemKey(at);
      if (!rows.step()) {
        return new Position(slot, key);
      }
      int order =
          Arrays.compareUnsigned(
              key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length);
      if (order == 0) {
        rows.add(key, cursor.value(), !scan.keysOnly(), scan.evenHidden());
        at = cursor.next();
      } else {
        at = cursor.seek(Layout.item(generation, order < 0 ? slot : slot + 1, prefix));
      }
    }
    return null;
  }

  private Result range(Read.Range range, Ordered stored) {
    Item collection = collection(stored.get(item(range.key())));
    Rows rows = new Rows(range.limit());
    if (collection == null) {
      return new Result.Page(rows.rows, null);
    }
    Span span = Layout.elements(generation, range.slot(), collection.life(), range.range());
    return stored.read(
        span,
        cursor -> {
          byte[] last = Overlay.ABSENT;
          for (Key at = range.reversed() ? cursor.last() : cursor.seek(span.from());
              at != null;
              at = range.reversed() ? cursor.previous() : cursor.next()) {
            if (!rows.step()) {
              return new Result.Page(
                  rows.rows,
                  new Position(range.slot(), range.reversed() ? last : Layout.subKey(at)));
            }
            last = Layout.subKey(at);
            rows.add(last, cursor.value(), !range.keysOnly(), false);
          }
          return new Result.Page(rows.rows, null);
        });
  }

  /**
   * Every change to a collection changes its item. So if that is the same afterwards, the elements
   * were those of one moment, and the cache will do in place of a snapshot.
   */
  private Result atOneMoment(List<byte[]> keys, Engine engine, Function<Engine, Result> read) {
    if (keys.size() == 1) {
      Key key = item(keys.get(0));
      byte[] before = engine.get(key);
      Result result = read.apply(engine.pinning(key, before));
      if (before.length == 0
          || !new Item(before).isCollection()
          || Arrays.equals(before, engine.get(key))) {
        return result;
      }
    }
    return engine.look(stored -> read.apply(Engine.of(stored)));
  }

  private Result run(Read.Query query, Engine engine, int lastSlot) {
    Keyspace keys = Keyspace.toRead(engine, state.upTo(lastSlot), tenant, clockMillis);
    try {
      return Execution.of(List.of(query.statement()), query.resp3(), query.slot(), keys, bookmarks);
    } catch (Refused refused) {
      return new Result.Refused(refused.refusal);
    } finally {
      sawDueKey |= keys.sawDueKey();
      workBytes += keys.stored.workBytes();
    }
  }

  private Result await(Read.Await await, Engine engine) {
    Item item = visible(engine.get(item(await.key())));
    return new Result.Counted(
        item == null ? 0 : await.until() == null ? item.expiresAtMillis() : item.elements(),
        await.until() == (item == null ? null : item.type()));
  }

  private Key item(byte[] key) {
    return Layout.item(generation, Slots.of(key), key);
  }

  private @Nullable Item collection(byte[] stored) {
    return Refused.unlessHash(visible(stored));
  }

  private @Nullable Item visible(byte[] stored) {
    Item item = unexpired(stored);
    return item == null || item.isHidden() ? null : item;
  }

  private @Nullable Item unexpired(byte[] stored) {
    Item item = Item.from(stored);
    if (item == null || item.isExpiredAt(state.timeMillis())) {
      return null;
    }
    sawDueKey |= item.isExpiredAt(clockMillis);
    return item;
  }

  /** A page as it fills. */
  private final class Rows {
    private final List<Result.Row> rows = new ArrayList<>();
    private final int limit;
    private int bytes;
    private int steps;

    Rows(int limit) {
      this.limit = limit;
    }

    /** Whether a further key may be looked at. */
    boolean step() {
      return rows.size() < limit && bytes < Limits.FULL_BATCH_BYTES && steps++ < MAX_STEPS;
    }

    void add(byte[] key, byte[] stored, boolean withValue, boolean evenHidden) {
      Item item = evenHidden ? unexpired(stored) : visible(stored);
      bytes += withValue ? 0 : stored.length / 16; // Passing over a value is work too.
      if (item != null) {
        var row =
            new Result.Row(
                key,
                item.found(withValue && !item.isCollection()),
                item.isCollection() ? item.type() : null);
        rows.add(row);
        bytes += row.sizeBytes();
      }
    }
  }
}
