package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import io.protostuff.Tag;
import java.util.Objects;

/** Where a scan goes on: at {@code key}, or the next key, in the order of slots and then keys. */
public record Position(@Tag(1) int slot, @Tag(2) byte[] key) {
  public Position {
    Objects.checkIndex(slot, Slots.COUNT);
    Limits.checkKey(key);
  }

  public static Position startOf(int slot) {
    return new Position(slot, new byte[0]);
  }
}
