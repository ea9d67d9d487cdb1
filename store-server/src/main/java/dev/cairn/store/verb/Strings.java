package dev.cairn.store.verb;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.collection.Ranks;
import dev.cairn.store.command.Cell;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.command.Refused;
import dev.cairn.store.engine.Overlay;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** The commands on strings. Those on a number serve a hash's fields too. */
final class Strings {
  static final Expiry KEEP = new Expiry.Keep();

  private static final long DIGIT_WORK_BYTES = 1_000;

  private Strings() {}

  static void run(Call call) {
    Arguments in = call.in;
    RespWriter out = call.out;
    switch (call.verb) {
      case GET -> out.bulk(call.string(in.next()).value());
      case STRLEN -> out.number(length(call.string(in.next())));
      case MGET ->
          out.array(() ->
              in.rest()
                  .forEach(key -> {
                    Item item = call.cell(key).live();
                    out.bulk(item == null || item.isCollection() ? null : item.value());
                  }));
      case GETRANGE, SUBSTR -> getRange(call, in.next(), in.integer(), in.integer());
      case SET -> set(call, in.next(), in.next());
      case SETNX, MSET, MSETNX -> setAll(call);
      case SETEX, PSETEX -> {
        KeyCell cell = call.cell(in.next());
        Expiry expiry = Clock.of(call.verb).expiry(in.next(), call);
        cell.set(in.next(), expiry);
        out.ok();
      }
      case GETSET -> {
        KeyCell cell = call.string(in.next());
        out.bulk(cell.value());
        cell.set(in.next(), null);
      }
      case GETDEL -> {
        KeyCell cell = call.string(in.next());
        out.bulk(cell.value());
        cell.erase();
      }
      case GETEX -> getAndExpire(call, in.next());
      case APPEND -> out.number(call.string(in.next()).append(in.next()));
      case SETRANGE -> setRange(call, in.next(), in.integer(), in.next());
      case INCR, DECR, INCRBY, DECRBY -> add(call, in.next(), in.hasMore() ? in.integer() : 1);
      case INCRBYFLOAT -> addReal(call, call.string(in.next()), in.next(), Arguments.NOT_A_FLOAT);
      case LCS -> Subsequence.run(call);
      default -> throw call.misrouted();
    }
  }

  static long length(Cell cell) {
    Item item = cell.live();
    return item == null ? 0 : item.contentBytes();
  }

  static byte[] valueOrEmpty(Cell cell) {
    return requireNonNullElse(cell.value(), Overlay.ABSENT);
  }

  /** A copy of the value that may be changed, and is at least so long. */
  static byte[] padded(Cell cell, long bytes) {
    if (bytes > Limits.MAX_VALUE_BYTES) {
      throw new Refused(Refusal.TOO_LARGE);
    }
    byte[] value = valueOrEmpty(cell);
    return value.length >= bytes ? value : Arrays.copyOf(value, (int) bytes);
  }

  /** Unlike a list's range, one that ends before a string begins has its first place. */
  static Ranks range(long first, long last, long size) {
    return Ranks.between(first, last < 0 ? Math.max(0, size + last) : last, size);
  }

  static Mistake overflow() {
    return Mistake.of("increment or decrement would overflow");
  }

  static long sum(Cell cell, long initial, long delta, String notAnInteger) {
    byte[] value = cell.value();
    long before = value == null ? initial : Arguments.integer(value, notAnInteger);
    if ((delta < 0) != (before + delta < before)) {
      throw overflow();
    }
    return before + delta;
  }

  static void add(Call call, Cell cell, long delta, String notAnInteger) {
    long sum = sum(cell, 0, delta, notAnInteger);
    cell.set(Numerals.text(sum), KEEP);
    call.out.number(sum);
  }

  private static void add(Call call, byte[] key, long amount) {
    if (call.verb == Verb.DECRBY && amount == Long.MIN_VALUE) {
      throw Mistake.of("decrement would overflow");
    }
    add(
        call,
        call.string(key),
        call.verb == Verb.INCR || call.verb == Verb.INCRBY ? amount : -amount,
        Arguments.NOT_AN_INTEGER);
  }

  static void addReal(Call call, Cell cell, byte[] delta, String notAFloat) {
    Optional<BigDecimal> before =
        term(call, requireNonNullElse(cell.value(), Numerals.text(0)), notAFloat);
    byte[] sum =
        term(call, delta, Arguments.NOT_A_FLOAT)
            .flatMap(added -> before.flatMap(old -> Numerals.sum(old, added)))
            .orElseThrow(() -> Mistake.of("increment would produce NaN or Infinity"));
    cell.set(sum, KEEP);
    call.out.bulk(sum);
  }

  /** Empty for an infinity. */
  static Optional<BigDecimal> term(Call call, byte[] text, String otherwise) {
    if (Numerals.isInfinite(text)) {
      return Optional.empty();
    }
    BigDecimal term = Numerals.term(text).orElseThrow(() -> Mistake.of(otherwise));
    call.keys.spend(DIGIT_WORK_BYTES * (term.precision() + (long) Math.abs(term.scale())));
    return Optional.of(term);
  }

  private static void set(Call call, byte[] key, byte[] value) {
    WriteOptions options = new WriteOptions(call);
    boolean get = false;
    while (call.in.hasMore()) {
      String word = call.in.word();
      if (word.equals("GET")) {
        get = true;
      } else if (!options.takeCondition(word)) {
        options.takeLife(word, "KEEPTTL");
      }
    }
    Expiry expiry = options.expiry();
    KeyCell cell = get ? call.string(key) : call.cell(key);
    boolean allowed = options.allow(cell);
    if (get) {
      call.out.bulk(cell.value());
    } else if (allowed) {
      call.out.ok();
    } else {
      call.out.nil();
    }
    if (allowed) {
      cell.set(value, expiry);
    }
  }

  private static void setAll(Call call) {
    if (call.in.left() % 2 != 0) {
      throw Mistake.arity(call.verb.label());
    }
    call.statement.keys().forEach(call::cell);
    boolean allowed =
        call.verb == Verb.MSET
            || call.statement.keys().stream().allMatch(key -> call.cell(key).live() == null);
    while (allowed && call.in.hasMore()) {
      call.cell(call.in.next()).set(call.in.next(), null);
    }
    if (call.verb == Verb.MSET) {
      call.out.ok();
    } else {
      call.out.flag(allowed);
    }
  }

  private static void getAndExpire(Call call, byte[] key) {
    WriteOptions options = new WriteOptions(call);
    while (call.in.hasMore()) {
      options.takeLife(call.in.word(), "PERSIST");
    }
    KeyCell cell = call.string(key);
    Item item = cell.live();
    call.out.bulk(cell.value());
    if (item != null
        && options.hasLife()
        && (options.expiry() != null || item.expiresAtMillis() != 0)) {
      cell.renew(options.expiry());
    }
  }

  private static void getRange(Call call, byte[] key, long first, long last) {
    byte[] value = valueOrEmpty(call.string(key));
    Ranks range = first < 0 && first > last ? Ranks.NONE : range(first, last, value.length);
    call.out.bulk(Arrays.copyOfRange(value, (int) range.from(), (int) range.to()));
  }

  private static void setRange(Call call, byte[] key, long offset, byte[] part) {
    if (offset < 0) {
      throw Mistake.of("offset is out of range");
    }
    KeyCell cell = call.string(key);
    if (part.length > 0) {
      byte[] value = padded(cell, Math.min(offset, Integer.MAX_VALUE) + part.length);
      ByteBuffer.wrap(value).put((int) offset, part);
      cell.set(value, KEEP);
    }
    call.out.number(length(cell));
  }
}
