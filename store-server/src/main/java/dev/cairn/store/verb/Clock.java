package dev.cairn.store.verb;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.command.Item;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The four ways of naming a time, by SET's options for them. */
enum Clock {
  EX(1_000, false),
  PX(1, false),
  EXAT(1_000, true),
  PXAT(1, true);

  private final long unitMillis;
  private final boolean absolute;

  Clock(long unitMillis, boolean absolute) {
    this.unitMillis = unitMillis;
    this.absolute = absolute;
  }

  static Optional<Clock> named(String word) {
    return Stream.of(values()).filter(clock -> clock.name().equals(word)).findAny();
  }

  static Clock of(Verb verb) {
    return switch (verb) {
      case SETEX, EXPIRE, TTL, HEXPIRE, HTTL -> EX;
      case PSETEX, PEXPIRE, PTTL, HPEXPIRE, HPTTL -> PX;
      case EXPIREAT, EXPIRETIME, HEXPIREAT, HEXPIRETIME -> EXAT;
      default -> PXAT;
    };
  }

  static Mistake invalid(Call call) {
    return Mistake.of("invalid expire time in '" + call.verb.label() + "' command");
  }

  /** A time later than Cairn's last stands for that. */
  static Expiry at(long epochMillis) {
    return new Expiry.At(Math.min(epochMillis, Limits.MAX_TIME_MILLIS));
  }

  long epochMillis(long amount, Call call) {
    try {
      return Math.addExact(
          Math.multiplyExact(amount, unitMillis), absolute ? 0 : call.keys.timeMillis());
    } catch (ArithmeticException e) {
      throw invalid(call);
    }
  }

  /** For the commands that write a value, which take only positive times. */
  Expiry expiry(byte[] text, Call call) {
    long amount = Arguments.integer(text, Arguments.NOT_AN_INTEGER);
    if (amount <= 0) {
      throw invalid(call);
    }
    return at(epochMillis(amount, call));
  }

  /** An item's expiry in this form: -2 if it is missing, and -1 if it has none. */
  long tell(@Nullable Item item, boolean roundUp, Call call) {
    if (item == null || item.expiresAtMillis() == 0) {
      return item == null ? -2 : -1;
    }
    long millis = Math.max(0, item.expiresAtMillis() - (absolute ? 0 : call.keys.nowMillis()));
    return (millis + (roundUp ? unitMillis - 1 : unitMillis / 2)) / unitMillis;
  }
}
