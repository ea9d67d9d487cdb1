package dev.cairn.protocol.unit;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The answer to an {@link Ask}. It may be for only the first of the slots that were asked for. */
public sealed interface Answer {
  /**
   * Stored keys with their values, where an empty one deletes, compressed from {@code length}
   * bytes.
   */
  record Parcel(@Tag(1) byte[] compressed, @Tag(2) int length) {}

  /** The shard is not in that link or that tenure, as one of the two units has yet to hear. */
  @Variant(1)
  record NotNow(@Tag(2) String reason) implements Answer {}

  /**
   * Whole records of the journal, with only the last change of each key.
   *
   * @param cursor the last of those records
   * @param omitted slots whose changes were too large to be recorded
   */
  @Variant(2)
  record Changes(
      @Tag(2) SlotRange slots,
      @Tag(3) Parcel parcel,
      @Tag(4) long cursor,
      @Tag(5) long version,
      @Tag(6) long timeMillis,
      @Tag(7) Set<Integer> omitted,
      @Tag(8) Rest rest)
      implements Answer {}

  /** What follows a page of changes. */
  enum Rest {
    MORE,
    NOTHING_YET,
    /** The tenure has ended. */
    NOTHING_EVER
  }

  /**
   * The journal, whose last record is {@code head}, no longer has what follows the cursors of the
   * {@code lost} slots.
   */
  @Variant(3)
  record Lost(@Tag(2) List<SlotRange> lost, @Tag(3) long head) implements Answer {}

  /** Another shard has the next records. */
  @Variant(4)
  record Earlier(@Tag(2) Ask.Pull pull) implements Answer {}

  /**
   * The size of the records that follow, the age of the first, and the offset at which their
   * journal ends.
   */
  @Variant(5)
  record Behind(
      @Tag(2) SlotRange slots, @Tag(3) long bytes, @Tag(4) long millis, @Tag(5) long journalBytes)
      implements Answer {}

  /**
   * All that is stored before {@code next}, at one moment, and the mark that it has in all those
   * {@code slots}.
   */
  @Variant(6)
  record Page(@Tag(2) SlotRange slots, @Tag(3) Parcel parcel, @Tag(4) Spot next, @Tag(5) Mark mark)
      implements Answer {}

  /** A shard's marks by the first slot of each run, and the slots whose writes it takes. */
  @Variant(7)
  record Standing(
      @Tag(2) SlotRange slots, @Tag(3) Map<Integer, Mark> marks, @Tag(4) List<SlotRange> open)
      implements Answer {}

  /** A sum of hashes, and so the same however the slots are cut into shards and pages. */
  @Variant(8)
  record Sum(@Tag(2) long digest, @Tag(3) long keys, @Tag(4) Spot next) implements Answer {}
}
