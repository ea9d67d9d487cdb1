package dev.cairn.protocol.unit;

import dev.cairn.protocol.key.Slots;
import io.protostuff.Tag;
import java.util.Arrays;
import java.util.Objects;

/**
 * A place among all that is stored for a namespace, in the order of slots.
 *
 * @param tail what a stored key has beside its generation and slot, or nothing for the slot's start
 */
public record Spot(@Tag(1) int slot, @Tag(2) byte[] tail) implements Comparable<Spot> {
  public Spot {
    Objects.checkIndex(slot, Slots.COUNT + 1);
  }

  public static Spot startOf(int slot) {
    return new Spot(slot, new byte[0]);
  }

  public boolean isStart() {
    return tail.length == 0;
  }

  @Override
  public int compareTo(Spot other) {
    return slot != other.slot
        ? Integer.compare(slot, other.slot)
        : Arrays.compareUnsigned(tail, other.tail);
  }
}
