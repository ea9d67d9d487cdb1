package dev.cairn.protocol.data;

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

  /** The key is not at the expected version but at this one, which is 0 if it is missing. */
  @Variant(4)
  record Conflict(@Tag(2) long version) implements Result {}

  /** A counter's value, unchanged if the sum would have broken a bound. */
  @Variant(5)
  record Counted(@Tag(2) long value, @Tag(3) boolean applied) implements Result {}

  @Variant(6)
  record NotANumber() implements Result {}

  /** Part of a scan, with no {@code next} after the last slot. */
  @Variant(7)
  record Page(@Tag(2) List<Row> rows, @Tag(3) @Nullable Position next) implements Result {
    @Override
    public int sizeBytes() {
      return rows.stream().mapToInt(Row::sizeBytes).sum();
    }
  }

  /** Any write but a delete, while the disk is nearly full. */
  @Variant(8)
  record NoRoom() implements Result {}

  /** One key of a page. */
  record Row(@Tag(1) byte[] key, @Tag(2) Found found) {
    public int sizeBytes() {
      return key.length + found.sizeBytes();
    }
  }
}
