package dev.cairn.store.verb;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import java.util.Arrays;
import java.util.Set;

/** TairString's commands, on plain strings, which all have versions here. */
final class TairStrings {
  private final Call call;
  private final WriteOptions options;
  private long version = Write.ANY;
  private boolean withVersion;
  private long min = Long.MIN_VALUE;
  private long max = Long.MAX_VALUE;
  private long initial;
  private boolean neverNegative;

  private TairStrings(Call call) {
    this.call = call;
    this.options = new WriteOptions(call);
  }

  static void run(Call call) {
    KeyCell cell = call.string(call.in.next());
    switch (call.verb) {
      case CAS, CAD -> compare(call, cell, call.in.next());
      case EXGET -> {
        Item item = cell.live();
        if (item == null) {
          call.out.nil();
        } else {
          call.out.array(() -> {
            call.out.bulk(item.value());
            call.out.number(item.version());
          });
        }
      }
      case EXSET -> new TairStrings(call).set(cell, call.in.next());
      case EXINCRBY -> new TairStrings(call).add(cell, call.in.integer());
      default -> throw call.misrouted();
    }
  }

  private static void compare(Call call, KeyCell cell, byte[] expected) {
    byte[] next = call.verb == Verb.CAS ? call.in.next() : null;
    WriteOptions options = new WriteOptions(call);
    while (call.in.hasMore()) {
      options.takeLife(call.in.word(), "KEEPTTL");
    }
    Expiry expiry = options.expiry();
    byte[] value = cell.value();
    boolean same = Arrays.equals(value, expected);
    call.out.number(value == null ? -1 : same ? 1 : 0);
    if (same && next != null) {
      cell.set(next, expiry);
    } else if (same) {
      cell.erase();
    }
  }

  private void set(KeyCell cell, byte[] value) {
    if (admits(cell)) {
      long written = cell.set(value, options.expiry()).version();
      if (withVersion) {
        call.out.number(written);
      } else {
        call.out.ok();
      }
    }
  }

  private void add(KeyCell cell, long delta) {
    if (admits(cell)) {
      long sum = Strings.sum(cell, initial, delta, "value is not an integer");
      if (sum < min || sum > max) {
        throw Strings.overflow();
      }
      long stored = neverNegative ? Math.max(0, sum) : sum;
      long written = cell.set(Numerals.text(stored), options.expiry()).version();
      if (withVersion) {
        call.out.array(() -> {
          call.out.number(stored);
          call.out.number(written);
        });
      } else {
        call.out.number(stored);
      }
    }
  }

  /** Reads the options, and answers if they rule the write out. */
  private boolean admits(KeyCell cell) {
    while (call.in.hasMore()) {
      take(call.in.word());
    }
    Item item = cell.live();
    if (min > max) {
      throw Mistake.of("min or max is specified, but not valid");
    } else if (!options.allow(cell)) {
      call.out.nil();
      return false;
    } else if (version != Write.ANY && (item == null || item.version() != version)) {
      throw Mistake.of("update version is stale");
    }
    return true;
  }

  private void take(String word) {
    if (call.verb == Verb.EXSET && Set.of("MIN", "MAX", "DEF", "NONEGATIVE").contains(word)) {
      throw Mistake.syntax();
    }
    switch (word) {
      case "VER" -> version = call.in.count();
      case "WITHVERSION" -> withVersion = true;
      case "MIN" -> min = call.in.integer();
      case "MAX" -> max = call.in.integer();
      case "DEF" -> initial = call.in.integer();
      case "NONEGATIVE" -> neverNegative = true;
      case "ABS", "FLAGS" ->
          throw Mistake.of(
              word + " is not supported: versions only rise, and values have no flags");
      default -> {
        if (!options.takeCondition(word)) {
          options.takeLife(word, "KEEPTTL");
        }
      }
    }
  }
}
