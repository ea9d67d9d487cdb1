package dev.cairn.store.verb;

import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.store.collection.Ranks;
import dev.cairn.store.command.KeyCell;
import dev.cairn.store.engine.Overlay;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** The commands on the bits of a string, of which bit 0 is the highest of its first byte. */
final class Bitmaps {
  static final String BAD_OFFSET = "bit offset is not an integer or out of range";
  static final long MAX_OFFSET = (1L << 32) - 1;

  private Bitmaps() {}

  static void run(Call call) {
    Arguments in = call.in;
    switch (call.verb) {
      case GETBIT -> {
        byte[] key = in.next();
        long offset = in.between(0, MAX_OFFSET, BAD_OFFSET);
        call.out.number(bit(Strings.valueOrEmpty(call.string(key)), offset));
      }
      case SETBIT ->
          set(
              call,
              in.next(),
              in.between(0, MAX_OFFSET, BAD_OFFSET),
              in.between(0, 1, "bit is not an integer or out of range"));
      case BITCOUNT -> count(call, in.next());
      case BITPOS -> find(call, in.next(), in.integer());
      case BITOP -> combine(call, in.word(), in.next(), in.rest());
      case BITFIELD, BITFIELD_RO -> Bitfields.run(call);
      default -> throw call.misrouted();
    }
  }

  static int bit(byte[] value, long offset) {
    return offset / 8 < value.length ? (value[(int) (offset / 8)] >> (7 - offset % 8)) & 1 : 0;
  }

  static void setBit(byte[] value, long offset, long bit) {
    int at = (int) (offset / 8);
    value[at] = (byte) (value[at] ^ ((bit(value, offset) ^ bit) << (7 - offset % 8)));
  }

  private static void set(Call call, byte[] key, long offset, long bit) {
    KeyCell cell = call.string(key);
    byte[] value = Strings.padded(cell, offset / 8 + 1);
    call.out.number(bit(value, offset));
    setBit(value, offset, bit);
    storeIfChanged(cell, value);
  }

  static void storeIfChanged(KeyCell cell, byte[] value) {
    if (!Arrays.equals(value, cell.value())) {
      cell.set(value, Strings.KEEP);
    }
  }

  private static void count(Call call, byte[] key) {
    Arguments in = call.in;
    if (in.left() == 1 || in.left() > 3) {
      throw Mistake.syntax();
    }
    long first = in.hasMore() ? in.integer() : 0;
    long last = in.hasMore() ? in.integer() : -1;
    boolean inBits = in.hasMore() && in.either("BIT", "BYTE");
    byte[] value = Strings.valueOrEmpty(call.string(key));
    Ranks bits = first < 0 && first > last ? Ranks.NONE : bits(first, last, inBits, value);
    long count = 0;
    for (long at = bits.from(); at < bits.to(); ) {
      boolean whole = at % 8 == 0 && at + 8 <= bits.to();
      count += whole ? Integer.bitCount(value[(int) (at / 8)] & 0xFF) : bit(value, at);
      at += whole ? 8 : 1;
    }
    call.out.number(count);
  }

  private static void find(Call call, byte[] key, long bit) {
    Arguments in = call.in;
    if (bit != 0 && bit != 1) {
      throw Mistake.of("The bit argument must be 1 or 0.");
    } else if (in.left() > 3) {
      throw Mistake.syntax();
    }
    long first = in.hasMore() ? in.integer() : 0;
    byte[] end = in.hasMore() ? in.next() : null;
    boolean inBits = in.hasMore() && in.either("BIT", "BYTE");
    long last = end == null ? -1 : Arguments.integer(end, Arguments.NOT_AN_INTEGER);
    byte[] value = call.string(key).value();
    if (value == null) {
      call.out.number(-bit);
      return;
    }
    Ranks bits = bits(first, last, inBits, value);
    long at = bits.from();
    while (at < bits.to() && bit(value, at) != bit) {
      at += at % 8 == 0 && value[(int) (at / 8)] == bit - 1 ? 8 : 1;
    }
    // With no end given, a string counts as followed by zeros.
    call.out.number(at < bits.to() || (bit == 0 && end == null && bits.size() > 0) ? at : -1);
  }

  private static Ranks bits(long first, long last, boolean inBits, byte[] value) {
    Ranks range = Strings.range(first, last, inBits ? 8L * value.length : value.length);
    return inBits ? range : new Ranks(8 * range.from(), 8 * range.to());
  }

  private static void combine(Call call, String name, byte[] target, List<byte[]> sources) {
    IntBinaryOperator operator =
        switch (name) {
          case "AND" -> (a, b) -> a & b;
          case "OR" -> (a, b) -> a | b;
          case "XOR" -> (a, b) -> a ^ b;
          case "NOT" -> (_, b) -> ~b;
          default -> throw Mistake.syntax();
        };
    if (name.equals("NOT") && sources.size() > 1) {
      throw Mistake.of("BITOP NOT must be called with a single source key.");
    }
    byte[] result =
        name.equals("NOT") ? Overlay.ABSENT : Strings.valueOrEmpty(call.string(sources.get(0)));
    for (byte[] source : sources.subList(name.equals("NOT") ? 0 : 1, sources.size())) {
      byte[] value = Strings.valueOrEmpty(call.string(source));
      result = Arrays.copyOf(result, Math.max(result.length, value.length));
      call.keys.spend(result.length);
      for (int i = 0; i < result.length; i++) {
        result[i] = (byte) operator.applyAsInt(result[i], i < value.length ? value[i] : 0);
      }
    }
    if (result.length == 0) {
      call.clear(target);
    } else {
      call.cell(target).set(result, null);
    }
    call.out.number(result.length);
  }
}
