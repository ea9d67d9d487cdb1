package dev.cairn.store.engine;

import org.jspecify.annotations.Nullable;

/**
 * A position in an unchanging, ordered view of the stored keys. A move past either end gives null.
 */
public interface Cursor {
  /** Moves to the first key at or after {@code from}. */
  @Nullable Key seek(Key from);

  /** Moves to the last key of the span. */
  @Nullable Key last();

  @Nullable Key next();

  @Nullable Key previous();

  byte[] value();
}
