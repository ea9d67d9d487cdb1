package dev.cairn.store.engine;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The map that commands read: LDB's layers, or a cache namespace's memory. No array is changed. */
public interface Engine {
  /** An empty value stands for none. */
  byte[] get(Key key);

  /** Lends {@code reader} all that is stored, as it is at one moment. */
  <T extends @Nullable Object> T look(Function<Ordered, T> reader);
}
