package dev.cairn.store.engine;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An unchanging view of the stored keys. */
public interface Ordered {
  /** Lends {@code reader} a cursor that ends with the span. */
  <T extends @Nullable Object> T read(Span span, Function<Cursor, T> reader);
}
