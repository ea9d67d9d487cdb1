package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a command found or did. A refusal is a result like any other. An expiry of 0 is never. */
public sealed interface Result {

  /** The bytes of keys and values that it carries. */
  default int sizeBytes() {
    return 0;
  }

  @Variant(1)
  record Found(@Tag(2) byte[] value, @Tag(3) long version, @Tag(4) long expiresAtMillis)
      implements Result {
    @Override
    public int sizeBytes() {
      return value.length;
    }
  }

  @Variant(2)
  record Missing() implements Result {}

  @Variant(3)
  record Written(@Tag(2) long version, @Tag(3) long expiresAtMillis) implements Result {}

  /** The key is not as expected. It is at this version, which is 0 if it is missing. */
  @Variant(4)
  record Conflict(@Tag(2) long version) implements Result {}

  /** A number. For a counter it is unchanged if the sum would have broken a bound. */
  @Variant(5)
  record Counted(@Tag(2) long value, @Tag(3) boolean applied) implements Result {}

  @Variant(6)
  record Refused(@Tag(2) Refusal refusal, @Tag(3) @Nullable String detail) implements Result {
    public Refused(Refusal refusal) {
      this(refusal, null);
    }

    public static Refused notHome(Linkage link, int slot) {
      return new Refused(Refusal.NOT_HOME, link.whereIs(slot));
    }

    public String message() {
      return refusal.message() + (detail == null ? "" : ": " + detail);
    }
  }

  /** Part of a scan or a range, with no {@code next} after its end. */
  @Variant(7)
  record Page(@Tag(2) List<Row> rows, @Tag(3) @Nullable Position next) implements Result {
    @Override
    public int sizeBytes() {
      return rows.stream().mapToInt(Row::sizeBytes).sum();
    }
  }

  /** The results of a batch's steps: all of them, or those up to the one that aborted it. */
  @Variant(8)
  record Batched(@Tag(2) List<Result> results, @Tag(3) boolean applied) implements Result {
    @Override
    public int sizeBytes() {
      return Limits.ELEMENT_BYTES * results.size();
    }
  }

  /**
   * Changes, and how far they take the reader: the slots before {@code nextSlot} to {@code
   * horizon}, and that slot itself to {@code nextSlotVersion}.
   *
   * @param bySlot whether they come slot by slot, and not in the order of their versions
   */
  @Variant(9)
  record Changes(
      @Tag(2) int feed,
      @Tag(3) List<KeyChange> changes,
      @Tag(4) boolean bySlot,
      @Tag(5) long horizon,
      @Tag(6) int nextSlot,
      @Tag(7) long nextSlotVersion)
      implements Result {
    @Override
    public int sizeBytes() {
      return changes.stream().mapToInt(KeyChange::sizeBytes).sum();
    }
  }

  /** Bytes of keys and values if they are counted, and else an estimate of those on disk. */
  @Variant(10)
  record Usage(@Tag(2) long bytes, @Tag(3) boolean exact, @Tag(4) int lastSlot) implements Result {}

  /** The reply to each statement, as Redis would send it. */
  @Variant(11)
  record Answered(@Tag(2) List<byte[]> replies) implements Result {
    @Override
    public int sizeBytes() {
      return Limits.sizeOf(replies);
    }
  }

  /** The key is at the version that the asker holds. */
  @Variant(12)
  record Unchanged() implements Result {}

  @Variant(13)
  record Link(@Tag(2) Answer answer) implements Result {}

  /** One key of a page. Only a collection names its type, and it comes with no value. */
  record Row(@Tag(1) byte[] key, @Tag(2) Found found, @Tag(3) @Nullable KeyType collection) {
    public int sizeBytes() {
      return Limits.ELEMENT_BYTES + key.length + found.sizeBytes();
    }
  }
}
