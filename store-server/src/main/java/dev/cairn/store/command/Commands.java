package dev.cairn.store.command;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** What each write does to its key. */
final class Commands {
  /** Only the form that a counter is written in, so that adding 0 never changes the text. */
  private static final Pattern DECIMAL = Pattern.compile("0|-?[1-9][0-9]{0,18}");

  private static final int MAX_DECIMAL_BYTES = 20;

  private Commands() {}

  static Result apply(Write write, Keyspace keys) {
    Keyspace.Cell cell = keys.cell(write.namespace(), write.key());
    if (write instanceof Write.Put put) {
      return meets(cell, put.expectedVersion())
          ? cell.set(put.value(), put.expiry())
          : conflict(cell);
    } else if (write instanceof Write.Delete delete) {
      if (!meets(cell, delete.expectedVersion())) {
        return conflict(cell);
      }
      return cell.live() == null ? new Result.Missing() : cell.delete();
    } else if (write instanceof Write.Expire expire) {
      Item item = cell.live();
      return item == null ? new Result.Missing() : cell.set(item.value(), expire.expiry());
    }
    return add((Write.Add) write, cell);
  }

  private static boolean meets(Keyspace.Cell cell, long expectedVersion) {
    if (expectedVersion == Write.ANY) {
      return true;
    }
    Item item = cell.live();
    return expectedVersion == (item == null ? Write.ABSENT : item.version());
  }

  private static Result conflict(Keyspace.Cell cell) {
    Item item = cell.live();
    return new Result.Conflict(item == null ? 0 : item.version());
  }

  private static Result add(Write.Add add, Keyspace.Cell cell) {
    Item item = cell.live();
    OptionalLong current = item == null ? OptionalLong.of(add.initial()) : parse(item.value());
    if (current.isEmpty()) {
      return new Result.NotANumber();
    }
    long before = current.getAsLong();
    long sum = before + add.delta();
    boolean overflows = (add.delta() < 0) != (sum < before);
    if (overflows || sum < add.min() || sum > add.max()) {
      return new Result.Counted(before, false);
    }
    cell.set(Long.toString(sum).getBytes(US_ASCII), add.expiry());
    return new Result.Counted(sum, true);
  }

  private static OptionalLong parse(byte[] value) {
    String text = value.length > MAX_DECIMAL_BYTES ? "" : new String(value, US_ASCII);
    try {
      return DECIMAL.matcher(text).matches()
          ? OptionalLong.of(Long.parseLong(text))
          : OptionalLong.empty();
    } catch (NumberFormatException beyond64Bits) {
      return OptionalLong.empty();
    }
  }
}
