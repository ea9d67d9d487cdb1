package dev.cairn.consensus.log;

import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the records of one shelf lie in the log, in twelve bytes each. For one thread at a time.
 */
final class Places {
  /** A record's bytes. */
  record Place(long position, int size) {}

  /** The number of the record in the first cell. A cell with no record has the size 0. */
  private long base;

  private long[] positions = {};
  private int[] sizes = {};
  private long bytes;

  long bytes() {
    return bytes;
  }

  @Nullable Place get(long index) {
    int cell = cell(index);
    return index < base || cell == sizes.length || sizes[cell] == 0
        ? null
        : new Place(positions[cell], sizes[cell]);
  }

  /** The highest number of a record that is at most {@code atMost}, or -1. */
  long floor(long atMost) {
    for (int cell = Math.min(cell(atMost), sizes.length - 1); atMost >= base && cell >= 0; cell--) {
      if (sizes[cell] > 0) {
        return base + cell;
      }
    }
    return -1;
  }

  /** The numbers of the records that lie before a position. */
  LongStream before(long position) {
    return cells().filter(cell -> positions[cell] < position).mapToLong(cell -> base + cell);
  }

  void put(long index, Place place) {
    if (index < base || index - base >= sizes.length) {
      makeRoomFor(index);
    }
    int cell = cell(index);
    bytes += place.size - sizes[cell];
    positions[cell] = place.position;
    sizes[cell] = place.size;
  }

  void delete(long from, long before) {
    for (int cell = cell(from); cell < cell(before); cell++) {
      bytes -= sizes[cell];
      sizes[cell] = 0;
    }
  }

  private int cell(long index) {
    return Math.clamp(index - base, 0, sizes.length);
  }

  private IntStream cells() {
    return IntStream.range(0, sizes.length).filter(cell -> sizes[cell] > 0);
  }

  /** Drops the empty cells at both ends, and leaves half as many again to grow into. */
  private void makeRoomFor(long index) {
    IntSummaryStatistics held = cells().summaryStatistics();
    boolean empty = held.getCount() == 0;
    long first = empty ? index : Math.min(index, base + held.getMin());
    long last = empty ? index : Math.max(index, base + held.getMax());
    int length = Math.toIntExact((last - first + 1) * 3 / 2);
    long[] newPositions = new long[length];
    int[] newSizes = new int[length];
    if (!empty) {
      int to = (int) (base + held.getMin() - first);
      int count = held.getMax() - held.getMin() + 1;
      System.arraycopy(positions, held.getMin(), newPositions, to, count);
      System.arraycopy(sizes, held.getMin(), newSizes, to, count);
    }
    base = first;
    positions = newPositions;
    sizes = newSizes;
  }
}
