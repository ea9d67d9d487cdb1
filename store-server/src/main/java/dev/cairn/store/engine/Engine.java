package dev.cairn.store.engine;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The map that commands read: LDB's layers, or a cache namespace's memory. No array is changed. */
public interface Engine {
  /** One that never changes. */
  static Engine of(Ordered stored) {
    return new Engine() {
      @Override
      public byte[] get(Key key) {
        return stored.get(key);
      }

      @Override
      public <T extends @Nullable Object> T look(Function<Ordered, T> reader) {
        return reader.apply(stored);
      }
    };
  }

  /** The same, except that one key keeps a value that was read before. */
  default Engine pinning(Key pinned, byte[] value) {
    Engine rest = this;
    return new Engine() {
      @Override
      public byte[] get(Key key) {
        return key.equals(pinned) ? value : rest.get(key);
      }

      @Override
      public <T extends @Nullable Object> T look(Function<Ordered, T> reader) {
        return rest.look(reader);
      }
    };
  }

  /** An empty value stands for none. */
  byte[] get(Key key);

  /** Lends {@code reader} all that is stored, as it is at one moment. */
  <T extends @Nullable Object> T look(Function<Ordered, T> reader);
}
