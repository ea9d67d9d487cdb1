package dev.cairn.store.engine;

import org.jspecify.annotations.Nullable;

/** The map that writes are applied to. Arrays passed either way are never changed. */
public interface Engine {
  byte @Nullable [] get(Key key);

  void put(Key key, byte[] value);

  void delete(Key key);
}
