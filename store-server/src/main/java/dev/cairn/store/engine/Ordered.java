package dev.cairn.store.engine;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An unchanging view of the stored keys. */
public interface Ordered {
  /** Lends {@code reader} a cursor that keeps within the span. */
  <T extends @Nullable Object> T read(Span span, Function<Cursor, T> reader);

  /** An empty value stands for none. */
  byte[] get(Key key);
}
