package dev.cairn.store.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Changes on top of an engine, which is left as it is. An empty value stands for none. */
public final class Overlay {
  public static final byte[] ABSENT = {};

  private final Map<Key, byte[]> changes = new HashMap<>();
  private final Engine engine;
  private long writtenBytes;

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

  public byte @Nullable [] get(Key key) {
    byte[] changed = changes.get(key);
    byte[] value = changed != null ? changed : engine.get(key);
    return value.length == 0 ? null : value;
  }

  public void put(Key key, byte[] value) {
    writtenBytes += key.bytes().length + value.length;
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
    NavigableSet<Key> keys = new TreeSet<>();
    engine.look(
        stored ->
            stored.read(
                span,
                cursor -> {
                  for (Key at = cursor.seek(span.from());
                      at != null && keys.size() < limit;
                      at = cursor.next()) {
                    if (!changes.containsKey(at)) {
                      keys.add(at);
                    }
                  }
                  return keys;
                }));
    changes.forEach(
        (key, value) -> {
          if (value.length > 0 && span.contains(key)) {
            keys.add(key);
          }
        });
    return keys.stream().limit(limit).toList();
  }

  /** From here until {@link #endTrial}, changes can be taken back. */
  public void beginTrial() {
    undo = new HashMap<>();
  }

  public void endTrial(boolean keep) {
    if (!keep) {
      requireNonNull(undo).forEach((key, before) -> changes.compute(key, (same, tried) -> before));
    }
    undo = null;
  }
}
