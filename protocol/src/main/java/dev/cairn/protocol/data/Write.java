package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import org.jspecify.annotations.Nullable;

/** A command that may change one key. A namespace is named by its generation. */
public sealed interface Write extends Command {
  /** As an expected version: whatever is there. */
  long ANY = 0;

  /** As an expected version: the key must not exist. */
  long ABSENT = -1;

  int namespace();

  byte[] key();

  @Override
  default int slot() {
    return Slots.of(key());
  }

  @Override
  default int sizeBytes() {
    return key().length;
  }

  /** Answered by {@link Result.Written} or {@link Result.Conflict}. */
  @Variant(1)
  record Put(
      @Tag(2) int namespace,
      @Tag(3) byte[] key,
      @Tag(4) byte[] value,
      @Tag(5) long expectedVersion,
      @Tag(6) @Nullable Expiry expiry)
      implements Write {
    public Put {
      Limits.checkKey(key);
      Limits.checkValue(value);
    }

    @Override
    public int sizeBytes() {
      return key.length + value.length;
    }
  }

  /** Answered by {@link Result.Written}, {@link Result.Missing} or {@link Result.Conflict}. */
  @Variant(2)
  record Delete(@Tag(2) int namespace, @Tag(3) byte[] key, @Tag(4) long expectedVersion)
      implements Write {
    public Delete {
      Limits.checkKey(key);
    }
  }

  /** Changes only a key's expiry. Answered by {@link Result.Written} or {@link Result.Missing}. */
  @Variant(3)
  record Expire(@Tag(2) int namespace, @Tag(3) byte[] key, @Tag(4) @Nullable Expiry expiry)
      implements Write {
    public Expire {
      Limits.checkKey(key);
    }
  }

  /**
   * Adds to a decimal value, which is {@code initial} if missing, provided that the sum lies within
   * the bounds. Answered by {@link Result.Counted} or {@link Result.NotANumber}.
   */
  @Variant(4)
  record Add(
      @Tag(2) int namespace,
      @Tag(3) byte[] key,
      @Tag(4) long delta,
      @Tag(5) long initial,
      @Tag(6) long min,
      @Tag(7) long max,
      @Tag(8) @Nullable Expiry expiry)
      implements Write {
    public Add {
      Limits.checkKey(key);
    }
  }
}
