package dev.cairn.store.engine;

import org.jspecify.annotations.Nullable;

/** A position in an unchanging, ordered view of the stored keys. */
public interface Cursor {
  /** Moves to the first key at or after {@code from}, and gives it, or null at the end. */
  @Nullable Key seek(Key from);

  /** Moves on by one key, and gives it, or null at the end. */
  @Nullable Key next();

  byte[] value();
}
