package dev.cairn.protocol.resp;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import io.protostuff.Tag;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A command with its arguments.
 *
 * @param into the id of the namespace that a MOVE or COPY names, or 0
 * @param seed for a command that draws by chance, as every replica must draw alike
 */
public record Statement(
    @Tag(1) Verb verb, @Tag(2) List<byte[]> arguments, @Tag(3) int into, @Tag(4) long seed) {
  public static final String CROSS_SLOT = "CROSSSLOT Keys in request don't hash to the same slot";

  public Statement {
    if (!verb.takes(arguments.size())) {
      throw Mistake.arity(verb.label());
    }
    arguments.forEach(Limits::checkValue);
    verb.places().keys(arguments).forEach(Limits::checkKey);
  }

  public static Statement of(Verb verb, List<byte[]> arguments) {
    return new Statement(
        verb, arguments, 0, verb.draws() ? ThreadLocalRandom.current().nextLong() : 0);
  }

  public List<byte[]> keys() {
    return verb.places().keys(arguments);
  }

  /** That of its first key. The lowest bits of a scan's cursor are its slot. */
  public int slot() {
    if (verb == Verb.SCAN) {
      return (int) (Numerals.integer(arguments.get(0)).orElse(0) & (Slots.COUNT - 1));
    }
    List<byte[]> keys = keys();
    return keys.isEmpty() ? 0 : Slots.of(keys.get(0));
  }

  public boolean spansSlots() {
    List<byte[]> keys = verb.places() == KeyPlaces.FIRST ? List.of() : keys();
    return keys.size() > 1 && keys.stream().mapToInt(Slots::of).distinct().limit(2).count() > 1;
  }

  /** Whether its reply may hold stored data. */
  public boolean fetches() {
    return switch (verb) {
      case GETEX, GETSET, SORT, LMOVE, RPOPLPUSH -> true;
      case SET ->
          arguments.size() > 2
              && arguments.stream().skip(2).map(Arguments::upper).anyMatch("GET"::equals);
      case DEL, UNLINK, HDEL, SREM, ZREM, LTRIM -> false;
      default -> verb.effect() != Verb.Effect.WRITES;
    };
  }

  public int sizeBytes() {
    return Limits.sizeOf(arguments);
  }

  /** How long a blocking command may wait, which is 0 for ever. */
  public long timeoutMillis() {
    byte[] text =
        arguments.get(verb.places() == KeyPlaces.COUNTED_AFTER_TIMEOUT ? 0 : arguments.size() - 1);
    double millis =
        Math.ceil(
            1_000
                * Numerals.real(text)
                    .orElseThrow(() -> Mistake.of("timeout is not a float or out of range")));
    if (millis < 0 || millis >= 0x1p63) {
      throw Mistake.of(millis < 0 ? "timeout is negative" : "timeout is out of range");
    }
    return (long) millis;
  }
}
