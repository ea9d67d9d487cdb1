package dev.cairn.store.verb;

import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.command.KeyCell;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** BITFIELD: integers of any width at any offset in a string. */
final class Bitfields {
  private static final Pattern TYPE =
      Pattern.compile("i([1-9]|[1-5]\\d|6[0-4])|u([1-9]|[1-5]\\d|6[0-3])");

  private record Field(boolean signed, int width, long offset) {
    long read(byte[] value) {
      long bits = 0;
      for (int i = 0; i < width; i++) {
        bits = (bits << 1) | Bitmaps.bit(value, offset + i);
      }
      return wrap(bits);
    }

    void write(byte[] value, long number) {
      for (int i = 0; i < width; i++) {
        Bitmaps.setBit(value, offset + i, (number >>> (width - 1 - i)) & 1);
      }
    }

    long wrap(long number) {
      long high = number << (Long.SIZE - width);
      return signed ? high >> (Long.SIZE - width) : high >>> (Long.SIZE - width);
    }

    /** What is to be stored for a number that may not fit, or null if nothing is. */
    @Nullable Long fit(BigInteger number, String overflow) {
      long wrapped = wrap(number.longValue());
      if (overflow.equals("WRAP") || number.equals(BigInteger.valueOf(wrapped))) {
        return wrapped;
      } else if (overflow.equals("FAIL")) {
        return null;
      }
      long max = -1L >>> (Long.SIZE - width) >>> (signed ? 1 : 0);
      return number.signum() > 0 ? max : signed ? -max - 1 : 0;
    }
  }

  private record Step(String name, Field field, long operand, String overflow) {}

  private Bitfields() {}

  static void run(Call call) {
    byte[] key = call.in.next();
    List<Step> steps = parse(call.in);
    long endBits =
        steps.stream()
            .filter(step -> !step.name.equals("GET"))
            .mapToLong(step -> step.field.offset + step.field.width)
            .max()
            .orElse(0);
    if (endBits > 0 && call.verb == Verb.BITFIELD_RO) {
      throw Mistake.of("BITFIELD_RO only supports the GET subcommand");
    }
    KeyCell cell = call.string(key);
    byte[] value = Strings.padded(cell, (endBits + 7) / 8);
    call.out.array(() -> steps.forEach(step -> perform(step, value, call.out)));
    if (endBits > 0) {
      Bitmaps.storeIfChanged(cell, value);
    }
  }

  private static void perform(Step step, byte[] value, RespWriter out) {
    long old = step.field.read(value);
    if (step.name.equals("GET")) {
      out.number(old);
      return;
    }
    boolean adds = step.name.equals("INCRBY");
    BigInteger wanted =
        adds
            ? BigInteger.valueOf(old).add(BigInteger.valueOf(step.operand))
            : new BigInteger(
                step.field.signed
                    ? Long.toString(step.operand)
                    : Long.toUnsignedString(step.operand));
    Long next = step.field.fit(wanted, step.overflow);
    if (next == null) {
      out.nil();
    } else {
      step.field.write(value, next);
      out.number(adds ? next : old);
    }
  }

  private static List<Step> parse(Arguments in) {
    List<Step> steps = new ArrayList<>();
    String overflow = "WRAP";
    while (in.hasMore()) {
      String name = in.word();
      if (name.equals("OVERFLOW")) {
        overflow = in.word();
        if (!Set.of("WRAP", "SAT", "FAIL").contains(overflow)) {
          throw Mistake.of("Invalid OVERFLOW type specified");
        }
      } else if (name.equals("GET") && in.left() >= 2) {
        steps.add(new Step(name, field(in), 0, overflow));
      } else if ((name.equals("SET") || name.equals("INCRBY")) && in.left() >= 3) {
        steps.add(new Step(name, field(in), in.integer(), overflow));
      } else {
        throw Mistake.syntax();
      }
    }
    return steps;
  }

  private static Field field(Arguments in) {
    String type = Arguments.shown(in.next());
    if (!TYPE.matcher(type).matches()) {
      throw Mistake.of(
          "Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.");
    }
    int width = Integer.parseInt(type.substring(1));
    byte[] place = in.next();
    int unit = place.length > 0 && place[0] == '#' ? width : 1;
    byte[] digits =
        place.length > 0 && place[0] == '#' ? Arrays.copyOfRange(place, 1, place.length) : place;
    return new Field(
        type.startsWith("i"),
        width,
        unit
            * new Arguments(List.of(digits))
                .between(0, Bitmaps.MAX_OFFSET / unit, Bitmaps.BAD_OFFSET));
  }
}
