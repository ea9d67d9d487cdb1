package dev.cairn.protocol.key;

import io.protostuff.Tag;

/** The slots from {@code first} to {@code last}, both included. */
public record SlotRange(@Tag(1) int first, @Tag(2) int last) {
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

  public boolean contains(int slot) {
    return first <= slot && slot <= last;
  }

  @Override
  public String toString() {
    return first + "-" + last;
  }
}
