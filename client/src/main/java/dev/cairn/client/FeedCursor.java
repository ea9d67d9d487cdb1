package dev.cairn.client;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** How far a watch has got: for each of its slots, the last version that it has passed. */
final class FeedCursor {
  private static final int RADIX = Character.MAX_RADIX;

  final SlotRange slots;
  final int feed;

  /** By the first slot of each run of slots that are equally far. */
  private final NavigableMap<Integer, Long> versions = new TreeMap<>();

  FeedCursor(int feed, SlotRange slots) {
    this.feed = feed;
    this.slots = slots;
    versions.put(slots.first(), 0L);
  }

  /** The part of an earlier cursor that covers these slots. */
  static FeedCursor parse(String text, SlotRange wanted) {
    FeedCursor cursor;
    SlotRange covered;
    try {
      long[] numbers =
          Stream.of(text.split("[.:]", -1))
              .mapToLong(number -> Long.parseLong(number, RADIX))
              .toArray();
      if (numbers.length < 4
          || numbers.length % 2 != 0
          || numbers[0] < 1
          || LongStream.of(numbers).anyMatch(number -> number < 0 || number == Read.Changes.NOW)) {
        throw new IllegalArgumentException();
      }
      covered = new SlotRange(Math.toIntExact(numbers[2]), Math.toIntExact(numbers[1]));
      cursor = new FeedCursor(Math.toIntExact(numbers[0]), wanted);
      for (int i = 2; i < numbers.length; i += 2) {
        cursor.advance(
            Math.max(wanted.first(), Math.toIntExact(numbers[i])), wanted.last(), numbers[i + 1]);
      }
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException("the text is not the cursor of a watch", e);
    }
    if (!covered.contains(wanted.first()) || !covered.contains(wanted.last())) {
      throw new IllegalArgumentException(
          "the cursor is of a watch on one key, and this is on others");
    }
    return cursor;
  }

  /** Moves the slots from {@code first} to {@code last}, if there are any, to a version. */
  void advance(int first, int last, long version) {
    if (first > last) {
      return;
    }
    long beyond = versionAt(Math.min(last + 1, slots.last()));
    versions.subMap(first, true, last + 1, true).clear();
    if (first == slots.first() || versionAt(first - 1) != version) {
      versions.put(first, version);
    }
    if (last < slots.last() && beyond != version) {
      versions.put(last + 1, beyond);
    }
  }

  /**
   * What to ask of a shard next: the first of its slots that are behind, up to where its others
   * are, so that they come level and can follow new changes together.
   */
  Read.Changes next(SlotRange shard, byte[] prefix, boolean exact) {
    int last = Math.min(shard.last(), slots.last());
    int first = Math.max(shard.first(), slots.first());
    NavigableMap<Integer, Long> runs = new TreeMap<>(versions.subMap(first, true, last, true));
    runs.put(first, versionAt(first));
    long furthest = Collections.max(runs.values());
    int behind =
        runs.keySet().stream().filter(slot -> versionAt(slot) < furthest).findFirst().orElse(first);
    long after = versionAt(behind);
    var run =
        new SlotRange(
            behind,
            Math.min(last, requireNonNullElse(versions.higherKey(behind), Slots.COUNT) - 1));
    return new Read.Changes(
        feed, prefix, exact, run, after, furthest > after ? furthest : Read.Changes.NOW);
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(Long.toString(feed, RADIX))
            .append(':')
            .append(Long.toString(slots.last(), RADIX));
    versions.forEach((first, version) ->
        text.append('.')
            .append(Long.toString(first, RADIX))
            .append(':')
            .append(Long.toString(version, RADIX)));
    return text.toString();
  }

  private long versionAt(int slot) {
    return versions.floorEntry(slot).getValue();
  }
}
