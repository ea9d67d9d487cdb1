package dev.cairn.protocol.unit;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A question about a link, to the leader of one shard. Each may be answered by {@link
 * Answer.NotNow}.
 */
public sealed interface Ask {
  /** Whose shard is asked. */
  int slot();

  /**
   * What was written in one tenure after each slot's cursor. Answered by {@link Answer.Changes},
   * {@link Answer.Lost} or {@link Answer.Earlier}.
   *
   * @param cursors by the first slot of each run
   * @param patient whether an answer with no news is to be held back
   * @param detour if the records are from before a split, where they are
   */
  @Variant(1)
  record Pull(
      @Tag(2) SlotRange slots,
      @Tag(3) long epoch,
      @Tag(4) Map<Integer, Long> cursors,
      @Tag(5) boolean patient,
      @Tag(6) @Nullable Detour detour)
      implements Ask {
    public Pull {
      if (!cursors.containsKey(slots.first())) {
        throw new IllegalArgumentException("the first slot has no cursor");
      }
    }

    public static Pull of(SlotRange slots, long epoch, Runs<Mark> marks, boolean patient) {
      return new Pull(slots, epoch, marks.map(Mark::cursor).within(slots), patient, null);
    }

    @Override
    public int slot() {
      return detour == null ? slots.first() : detour.ancestor.slot;
    }
  }

  /** A shard by its first slot, and the last record that it wrote before it gave the slots away. */
  record Ancestor(@Tag(1) int slot, @Tag(2) long lastRecord) {}

  /**
   * The version and time at which a tenure was fenced. What its shard does later is not the slots'.
   */
  record End(@Tag(1) long version, @Tag(2) long timeMillis) {
    public static final End NONE = new End(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /**
   * What the slots' own shard tells an ancestor: where their tenure ends, and the bytes of its
   * journal.
   */
  record Detour(@Tag(1) Ancestor ancestor, @Tag(2) End end, @Tag(3) long journalBytes) {}

  /**
   * How much a pull would have to fetch. Answered as that is, with {@link Answer.Behind} for
   * changes.
   */
  @Variant(2)
  record Lag(@Tag(2) Pull pull) implements Ask {
    @Override
    public int slot() {
      return pull.slot();
    }
  }

  /**
   * What is stored from a spot on, in one tenure, for the unit {@code asker}. Answered by {@link
   * Answer.Page}.
   */
  @Variant(3)
  record Copy(@Tag(2) Spot from, @Tag(3) int lastSlot, @Tag(4) long epoch, @Tag(5) int asker)
      implements Ask {
    @Override
    public int slot() {
      return from.slot();
    }
  }

  /**
   * How far a shard has got; for a cache, with one other unit. Answered by {@link Answer.Standing}.
   */
  @Variant(4)
  record Progress(@Tag(2) int slot, @Tag(3) int source) implements Ask {}

  /** A digest of what is stored from a spot on. Answered by {@link Answer.Sum}. */
  @Variant(5)
  record Digest(@Tag(2) Spot from) implements Ask {
    @Override
    public int slot() {
      return from.slot();
    }
  }
}
