package dev.cairn.store.cache;

import static java.util.Objects.requireNonNull;

import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Engine;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An ordered map in memory that knows which of its items was used longest ago. For one thread. */
final class Memory implements Engine, Ordered {
  /**
   * A place for a value, which both maps share, so that an overwrite needs only the quicker one.
   */
  private static final class Box {
    byte[] value = Overlay.ABSENT;
  }

  /** What an entry costs in objects and tables, beyond its bytes. */
  static final int OVERHEAD_BYTES = 240;

  private final NavigableMap<Key, Box> ordered = new TreeMap<>();
  private final Map<Key, Box> items = new LinkedHashMap<>(16, 0.75f, true);
  private long heapBytes;

  long heapBytes() {
    return heapBytes;
  }

  @Override
  public byte[] get(Key key) {
    Box box = find(key);
    return box == null ? Overlay.ABSENT : box.value;
  }

  /** An empty value deletes. */
  void put(Key key, byte[] value) {
    if (value.length == 0) {
      items.remove(key);
      Box gone = ordered.remove(key);
      heapBytes -= gone == null ? 0 : OVERHEAD_BYTES + key.bytes().length + gone.value.length;
      return;
    }
    Box box = find(key);
    if (box == null) {
      box = new Box();
      heapBytes += OVERHEAD_BYTES + key.bytes().length;
      ordered.put(key, box);
      if (Kind.ITEM.has(key)) {
        items.put(key, box);
      }
    }
    heapBytes += value.length - box.value.length;
    box.value = value;
  }

  /** The item that has gone unused for longest. Using a sub-key uses its key. */
  Optional<Key> coldest() {
    return items.keySet().stream().findFirst();
  }

  @Override
  public <T extends @Nullable Object> T look(Function<Ordered, T> reader) {
    return reader.apply(this);
  }

  @Override
  public <T extends @Nullable Object> T read(Span span, Function<Cursor, T> reader) {
    return reader.apply(new MapCursor(ordered.subMap(span.from(), true, span.before(), false)));
  }

  private @Nullable Box find(Key key) {
    return (Kind.ITEM.has(key) ? items : ordered).get(key);
  }

  private static final class MapCursor implements Cursor {
    private final NavigableMap<Key, Box> span;
    private Map.@Nullable Entry<Key, Box> at;

    MapCursor(NavigableMap<Key, Box> span) {
      this.span = span;
    }

    @Override
    public @Nullable Key seek(Key from) {
      return moveTo(span.ceilingEntry(from));
    }

    @Override
    public @Nullable Key last() {
      return moveTo(span.lastEntry());
    }

    @Override
    public @Nullable Key next() {
      return moveTo(span.higherEntry(requireNonNull(at).getKey()));
    }

    @Override
    public @Nullable Key previous() {
      return moveTo(span.lowerEntry(requireNonNull(at).getKey()));
    }

    @Override
    public byte[] value() {
      return requireNonNull(at).getValue().value;
    }

    private @Nullable Key moveTo(Map.@Nullable Entry<Key, Box> entry) {
      at = entry;
      return entry == null ? null : entry.getKey();
    }
  }
}
