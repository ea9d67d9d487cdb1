package dev.cairn.store.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Changes on top of an engine, which is left as it is. An empty value stands for none. */
public final class Overlay {
  public static final byte[] ABSENT = {};

  /** What a change takes in memory beyond its bytes. */
  private static final int CHANGE_BYTES = 128;

  /** What a walk and each of its steps cost, as the bytes that could be read in that time. */
  private static final int WALK_BYTES = 64 << 10;

  private static final int STEP_BYTES = 1 << 10;

  /** In an order that every replica arrives at alike. */
  private final Map<Key, byte[]> changes = new LinkedHashMap<>();

  private final Engine engine;
  private long writtenBytes;
  private long workBytes;

  /** While a trial is on, what each key had here before it, which is null if nothing. */
  private @Nullable Map<Key, byte @Nullable []> undo;

  public Overlay(Engine engine) {
    this.engine = engine;
  }

  public Map<Key, byte[]> changes() {
    return changes;
  }

  /** The size of all that was put, even if it was overwritten or taken back. */
  public long writtenBytes() {
    return writtenBytes;
  }

  /** A measure of the time taken so far that every replica arrives at alike. */
  public long workBytes() {
    return workBytes;
  }

  public void spend(long bytes) {
    workBytes += bytes;
  }

  public byte @Nullable [] get(Key key) {
    byte[] changed = changes.get(key);
    byte[] value = changed != null ? changed : engine.get(key);
    spend(value.length);
    return value.length == 0 ? null : value;
  }

  public void put(Key key, byte[] value) {
    writtenBytes += CHANGE_BYTES + key.bytes().length + value.length;
    byte[] before = changes.put(key, value);
    if (undo != null && !undo.containsKey(key)) {
      undo.put(key, before);
    }
  }

  public void delete(Key key) {
    put(key, ABSENT);
  }

  /** The first keys of a span that have a value. */
  public List<Key> keys(Span span, int limit) {
    List<Key> keys = new ArrayList<>();
    walk(span, false, (key, _) -> keys.add(key) && keys.size() < limit);
    return keys;
  }

  /** Goes over a span, as it is when this is called, while the visitor says so. */
  public void walk(Span span, boolean reversed, BiPredicate<Key, byte[]> visitor) {
    Comparator<Key> order = reversed ? Comparator.reverseOrder() : Comparator.naturalOrder();
    NavigableMap<Key, byte[]> own = new TreeMap<>(order);
    changes.forEach((key, value) -> {
      if (span.contains(key)) {
        own.put(key, value);
      }
    });
    spend(WALK_BYTES + 16L * changes.size());
    engine.look(stored ->
        stored.read(
            span,
            cursor -> {
              Key at = reversed ? cursor.last() : cursor.seek(span.from());
              for (boolean more = true; more && (at != null || !own.isEmpty()); ) {
                int side = at == null ? -1 : own.isEmpty() ? 1 : order.compare(own.firstKey(), at);
                Map.Entry<Key, byte[]> next =
                    side <= 0
                        ? own.pollFirstEntry()
                        : Map.entry(requireNonNull(at), cursor.value());
                if (side >= 0) {
                  at = reversed ? cursor.previous() : cursor.next();
                }
                spend(STEP_BYTES + (long) next.getValue().length);
                more = next.getValue().length == 0 || visitor.test(next.getKey(), next.getValue());
              }
              return true;
            }));
  }

  /** From here until {@link #endTrial}, changes can be taken back. */
  public void beginTrial() {
    undo = new HashMap<>();
  }

  public void endTrial(boolean keep) {
    if (!keep) {
      requireNonNull(undo).forEach((key, before) -> changes.compute(key, (_, _) -> before));
    }
    undo = null;
  }
}
