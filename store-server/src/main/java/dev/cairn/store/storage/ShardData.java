package dev.cairn.store.storage;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Retries;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.engine.Engine;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import dev.cairn.store.feed.FeedTail;
import dev.cairn.store.mdb.Mdb;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One shard's data, through every layer. One thread applies entries; any thread may read.
 *
 * <p>An entry's changes collect in a private map. One volatile write then publishes them together
 * with the shard's state, so they become visible all at once. They go on into the cache and into
 * the <i>gathered</i> writes, which a background thread inserts into LDB sorted and many at a time,
 * at a fraction of the cost of inserting them as they come.
 *
 * <p>A reader looks at the published changes and then the cache, with no lock. A miss looks at the
 * gathered writes, then those on their way to LDB, then LDB. It fills the cache under the monitor,
 * and only if no write to the key can have passed it. In every layer an empty value means deleted.
 */
public final class ShardData implements Engine {

  /** The state, with the changes that have yet to reach the other layers. */
  private record Published(ShardState state, Map<Key, byte[]> changes) {}

  /** The shard exactly as it was at one index. */
  public record Frozen(ShardState state, Ldb.View stored) implements AutoCloseable {
    @Override
    public void close() {
      stored.close();
    }
  }

  private final Ldb ldb;
  private final Mdb mdb;
  private final FeedTail tail;
  private final Executor background;
  private final LongSupplier gatherBytes;

  /** Held while writing to LDB, and taken before the monitor. */
  private final Object writing = new Object();

  private volatile Published published;
  private volatile boolean deleted;
  private ShardState written;
  private Gathered gathered = new Gathered();
  private Gathered leaving = new Gathered();
  private int drains;
  private boolean drainRequested;
  private int replacements;

  /** False on a replica that has only ever followed plain puts, which then skip the cache. */
  private boolean itemsCached;

  /** A shard whose stored state is {@code state}, and that gathers so many bytes of writes. */
  public ShardData(
      ShardState state, Ldb ldb, Mdb mdb, Executor background, LongSupplier gatherBytes) {
    this.ldb = ldb;
    this.mdb = mdb;
    this.background = background;
    this.gatherBytes = gatherBytes;
    this.published = new Published(state, Map.of());
    this.written = state;
    this.tail = new FeedTail(state.lastVersion());
  }

  /** Stores a shard that holds nothing. */
  public static void create(ShardState state, Ldb ldb) {
    ldb.write(List.of(), List.of(stateEntry(state)));
  }

  public ShardState state() {
    return published.state;
  }

  public FeedTail tail() {
    return tail;
  }

  /** Whether these are still exactly its slots. */
  public boolean holds(SlotRange slots) {
    return !deleted && state().info().slots().equals(slots);
  }

  /** A key's value, from whichever layer has it. Blocks. The state is to be read first. */
  @Override
  public byte[] get(Key key) {
    byte[] changed = published.changes.get(key);
    return changed != null ? changed : load(key);
  }

  /** As {@link #get}, for what is read once and so is not worth caching. */
  public byte[] peek(Key key) {
    byte[] value;
    synchronized (this) {
      value = pending(key);
    }
    return value != null ? value : requireNonNullElse(ldb.get(key), Overlay.ABSENT);
  }

  /** The keys' values if memory holds them all, or else null. */
  public byte @Nullable [][] cached(Key[] keys) {
    mdb.warm(Arrays.asList(keys));
    byte[][] values = new byte[keys.length][];
    for (int i = 0; i < keys.length; i++) {
      byte[] changed = published.changes.get(keys[i]);
      byte[] value = changed != null ? changed : mdb.get(keys[i]);
      if (value == null) {
        return null;
      }
      values[i] = value;
    }
    mdb.count(true, keys.length);
    return values;
  }

  /** Applies an entry. If that is a split, {@code onChild} gets the new shard. */
  public Applied apply(Step step, long index, Consumer<ShardData> onChild) {
    Applied applied = Applied.of(step, index, state(), this);
    if (applied.child() != null) {
      divide(applied.state(), applied.child(), onChild);
    } else if (!applied.cleared().isEmpty()) {
      clear(applied.cleared(), applied.state());
    } else if (publish(applied.state(), applied.changes()) >= 2 * gatherBytes.getAsLong()) {
      drain(); // LDB is not keeping up, so the log waits for it.
    }
    return applied;
  }

  public void skipTo(long index) {
    if (index > state().appliedIndex()) {
      publish(state().at(index), Map.of());
    }
  }

  /** Makes all that is applied durable. Blocks. */
  public void persist() {
    drain();
    ldb.flush();
  }

  /** The shard with all that is applied now. Blocks. */
  public Frozen freeze() {
    synchronized (writing) {
      drain();
      return freezeWritten();
    }
  }

  @Override
  public <T extends @Nullable Object> T look(Function<Ordered, T> reader) {
    try (Frozen frozen = freeze()) {
      return reader.apply(frozen.stored);
    }
  }

  /** About what a namespace takes on disk here. Blocks. */
  public long estimateBytes(int generation) {
    drain();
    return ldb.estimateBytes(Layout.spans(state().info().slots(), generation));
  }

  /** Frees the space of what has been cleared. Blocks. */
  public void compact(List<Span> cleared) {
    ldb.flush();
    cleared.forEach(ldb::compact);
  }

  /** The shard as far as it has reached LDB. Blocks. */
  public Frozen freezeWritten() {
    synchronized (writing) {
      return new Frozen(written, ldb.view());
    }
  }

  /** Deletes all of a shard whose replica has stopped, and gives where it was. */
  public List<Span> delete() {
    List<Span> spans = new ArrayList<>();
    deleted = true;
    replace(() -> {
      spans.addAll(ldb.look(stored -> Layout.spans(state().info(), stored)));
      ldb.write(spans, List.of());
      return state();
    });
    return spans;
  }

  /**
   * Makes a stopped replica the start of a new group, which keeps its slots or only the first ones.
   */
  public void refound(ShardInfo as, long nowMillis) {
    drain();
    SlotRange held = state().info().slots();
    ShardState next = state().refounded(as, nowMillis);
    replace(() -> {
      List<Span> surplus =
          as.slots().equals(held)
              ? List.of()
              : ldb.look(stored ->
                  Layout.spans(new SlotRange(as.slots().last() + 1, held.last()), stored));
      ldb.write(surplus, List.of(stateEntry(next)));
      return next;
    });
  }

  /**
   * What the cache has of a generation that has ended is never asked for again, and is left to age.
   */
  private void clear(List<Span> spans, ShardState state) {
    Set<Integer> live = state.tenants().generations();
    synchronized (writing) {
      drain();
      if (spans.stream()
          .anyMatch(
              span -> Kind.ITEM.has(span.from()) && live.contains(Kind.generation(span.from())))) {
        replace(() -> {
          ldb.write(spans, List.of(stateEntry(state)));
          return state;
        });
        return;
      }

      // Readers turn from the old generation first, or one could take its remains for all there is.
      synchronized (this) {
        written = state;
        published = new Published(state, Map.of());
      }
      ldb.write(spans, List.of(stateEntry(state)));
    }
  }

  /** The data stays where it is, in LDB and in the cache. One write gives it two owners. */
  private void divide(ShardState parent, ShardState child, Consumer<ShardData> onChild) {
    synchronized (writing) {
      drain();
      List<Map.Entry<Key, byte[]>> entries =
          new ArrayList<>(List.of(stateEntry(parent), stateEntry(child)));
      entries.addAll(
          ldb.look(stored -> Retries.inheritance(parent.info().id(), child.info().id(), stored)));
      ldb.write(List.of(), entries);
      synchronized (this) {
        ShardData offspring = new ShardData(child, ldb, mdb, background, gatherBytes);
        offspring.itemsCached = itemsCached;
        onChild.accept(offspring);
        written = parent;
        published = new Published(parent, Map.of());
      }
    }
  }

  /** Lets {@code replacement} change what LDB holds for the shard, while no reader looks. */
  void replace(Supplier<ShardState> replacement) {
    synchronized (writing) {
      synchronized (this) {
        replacements++;
        drains++;
        gathered.clear(0);
        // If the replacement fails, no later drain may store a state whose writes are gone.
        written = state();
        ShardInfo shard = state().info();
        mdb.evict(key -> Layout.belongsTo(shard, key));
        written = replacement.get();
        tail.restartAt(written.lastVersion());
        published = new Published(written, Map.of());
      }
    }
  }

  /** Gives the size of the gathered writes. */
  private synchronized long publish(ShardState state, Map<Key, byte[]> changes) {
    published = new Published(state, changes);
    gathered.warm(changes.keySet());
    if (itemsCached) {
      mdb.warm(changes.keySet());
    }
    for (Map.Entry<Key, byte[]> change : changes.entrySet()) {
      Key key = change.getKey();
      byte[] value = change.getValue();
      gathered.put(key, value);
      if (itemsCached || !Kind.ITEM.has(key)) {
        mdb.refresh(key, value);
      }
    }
    published = new Published(state, Map.of());
    if (gathered.bytes() >= gatherBytes.getAsLong() && !drainRequested) {
      drainRequested = true;
      background.execute(this::drain);
    }
    return gathered.bytes();
  }

  /** Hands all that is applied to LDB, which may not have it on disk yet. Blocks. */
  public void drain() {
    synchronized (writing) {
      Gathered changes;
      ShardState state;
      synchronized (this) {
        drainRequested = false;
        state = state();
        if (state.appliedIndex() == written.appliedIndex()) {
          return;
        }
        changes = gathered;
        gathered = leaving;
        leaving = changes;
        drains++;
      }
      ldb.write(List.of(), changes, List.of(stateEntry(state)));
      synchronized (this) {
        written = state;
        leaving.clear(3 * gatherBytes.getAsLong());
      }
    }
  }

  private byte[] load(Key key) {
    byte[] cached = mdb.get(key);
    mdb.count(cached != null, 1);
    return cached != null ? cached : miss(key);
  }

  private byte[] miss(Key key) {
    while (true) {
      int drainsBefore;
      int replacementsBefore;
      byte[] value;
      synchronized (this) {
        drainsBefore = drains;
        replacementsBefore = replacements;
        value = pending(key);
      }
      if (value == null) {
        value = requireNonNullElse(ldb.get(key), Overlay.ABSENT);
      }
      synchronized (this) {
        if (drains == drainsBefore && !deleted && Layout.belongsTo(state().info(), key)) {
          mdb.fill(key, requireNonNullElse(gathered.get(key), value));
          itemsCached |= Kind.ITEM.has(key);
        }
        if (replacements == replacementsBefore) {
          return value;
        }
      }
    }
  }

  private byte @Nullable [] pending(Key key) {
    byte[] value = gathered.get(key);
    return value != null ? value : leaving.get(key);
  }

  private static Map.Entry<Key, byte[]> stateEntry(ShardState state) {
    return Map.entry(Layout.state(state.info().id()), ShardState.TYPE.encode(state));
  }
}
