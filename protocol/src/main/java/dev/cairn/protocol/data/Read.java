package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;

/** A command that changes nothing. A namespace is named by its generation. */
public sealed interface Read extends Command {
  /** Answered by {@link Result.Found} or {@link Result.Missing}. */
  @Variant(1)
  record Get(@Tag(2) int namespace, @Tag(3) byte[] key) implements Read {
    public Get {
      Limits.checkKey(key);
    }

    @Override
    public int slot() {
      return Slots.of(key);
    }

    @Override
    public int sizeBytes() {
      return key.length;
    }
  }

  /** Keys that begin with {@code prefix}, within one shard. Answered by {@link Result.Page}. */
  @Variant(2)
  record Scan(
      @Tag(2) int namespace, @Tag(3) byte[] prefix, @Tag(4) Position from, @Tag(5) int limit)
      implements Read {
    public Scan {
      Limits.checkKey(prefix);
      if (limit < 1 || limit > Limits.MAX_BATCH) {
        throw new IllegalArgumentException(
            "a page holds 1 to " + Limits.MAX_BATCH + " entries, not " + limit);
      }
    }

    @Override
    public int slot() {
      return from.slot();
    }

    @Override
    public int sizeBytes() {
      return prefix.length + from.key().length;
    }
  }
}
