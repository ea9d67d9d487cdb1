package dev.cairn.protocol.key;

import io.protostuff.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The slots from {@code first} to {@code last}, both included. */
public record SlotRange(@Tag(1) int first, @Tag(2) int last) {
  public static final SlotRange ALL = new SlotRange(0, Slots.COUNT - 1);

  public SlotRange {
    if (first < 0 || first > last || last >= Slots.COUNT) {
      throw new IllegalArgumentException(first + "-" + last + " is not a range of slots");
    }
  }

  public int size() {
    return last - first + 1;
  }

  public boolean overlaps(SlotRange other) {
    return first <= other.last && other.first <= last;
  }

  public boolean covers(SlotRange other) {
    return first <= other.first && other.last <= last;
  }

  /** The first slot of its second half. */
  public int middle() {
    return first + size() / 2;
  }

  /** Without the slots after one. */
  public SlotRange upTo(int slot) {
    return slot >= last ? this : new SlotRange(first, slot);
  }

  /** The one of some ranges that has a slot, if any does. */
  public static @Nullable SlotRange holding(List<SlotRange> ranges, int slot) {
    for (SlotRange range : ranges) {
      if (range.contains(slot)) {
        return range;
      }
    }
    return null;
  }

  public boolean contains(int slot) {
    return first <= slot && slot <= last;
  }

  @Override
  public String toString() {
    return first + "-" + last;
  }
}
