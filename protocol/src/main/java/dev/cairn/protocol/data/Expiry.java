package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;

/** When a written key ends. Where a command has none, the key stays for good. */
public sealed interface Expiry {
  /** As it did before the write. */
  @Variant(1)
  record Keep() implements Expiry {}

  /** So long after the write is applied. */
  @Variant(2)
  record After(@Tag(2) long millis) implements Expiry {
    public After {
      if (millis < 1 || millis > Limits.MAX_TIME_MILLIS) {
        throw new IllegalArgumentException(
            "a time to live is at least 1 ms and at most 8,000 years");
      }
    }
  }

  /** At a moment of the shard's time. */
  @Variant(3)
  record At(@Tag(2) long epochMillis) implements Expiry {
    public At {
      if (epochMillis < 1 || epochMillis > Limits.MAX_TIME_MILLIS) {
        throw new IllegalArgumentException("an expiry time lies between the years 1970 and 9999");
      }
    }
  }
}
