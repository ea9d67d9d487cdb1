package dev.cairn.protocol.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Numbers as text, the way Redis reads and writes them, and alike on every JVM. */
public final class Numerals {
  private static final int MAX_INTEGER_BYTES = 20;
  private static final int MAX_REAL_BYTES = 5_120;
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,8})?");
  private static final Pattern INFINITE = Pattern.compile("(?i)[+-]?inf(inity)?");

  /** The precision and the decimal range of the x86 long double, in which Redis adds. */
  private static final int EXTENDED_BITS = 64;

  private static final int EXTENDED_EXPONENT = 4_932;
  private static final int SUM_DECIMALS = 17;

  private Numerals() {}

  /** Only the form that an integer is written in, so that adding 0 never changes the text. */
  public static OptionalLong integer(byte[] text) {
    int start = text.length > 1 && text[0] == '-' ? 1 : 0;
    if (text.length == 0
        || text.length > MAX_INTEGER_BYTES
        || (text[start] == '0' && text.length > 1)) {
      return OptionalLong.empty();
    }
    long negated = 0;
    for (int i = start; i < text.length; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9 || negated < (Long.MIN_VALUE + digit) / 10) {
        return OptionalLong.empty();
      }
      negated = 10 * negated - digit;
    }
    return start == 0 && negated == Long.MIN_VALUE
        ? OptionalLong.empty()
        : OptionalLong.of(start == 0 ? -negated : negated);
  }

  /** A decimal number within the range of a double, or an infinity. */
  public static OptionalDouble real(byte[] text) {
    OptionalLong whole = integer(text);
    if (whole.isPresent()) {
      return OptionalDouble.of((double) whole.getAsLong());
    }
    String string = string(text);
    if (INFINITE.matcher(string).matches()) {
      return OptionalDouble.of(
          text[0] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    }
    double number = DECIMAL.matcher(string).matches() ? Double.parseDouble(string) : Double.NaN;
    return Double.isFinite(number) && (number != 0 || new BigDecimal(string).signum() == 0)
        ? OptionalDouble.of(number)
        : OptionalDouble.empty();
  }

  public static byte[] text(long number) {
    return Long.toString(number).getBytes(US_ASCII);
  }

  /** The fewest digits that read back as the same number. */
  public static byte[] text(double number) {
    if (Math.abs(number) <= 0x1p62 && number == Math.rint(number)) {
      return text((long) number);
    }
    String text = Double.isInfinite(number) ? "inf" : spell(shortest(Math.abs(number)));
    return (number < 0 ? "-" + text : text).getBytes(US_ASCII);
  }

  public static boolean isInfinite(byte[] text) {
    return INFINITE.matcher(string(text)).matches();
  }

  /** A finite term for {@link #sum}. */
  public static Optional<BigDecimal> term(byte[] text) {
    return Optional.of(string(text))
        .filter(DECIMAL.asMatchPredicate())
        .map(BigDecimal::new)
        .map(BigDecimal::stripTrailingZeros)
        .filter(Numerals::fitsExtended)
        .map(Numerals::extended);
  }

  /** The sum as INCRBYFLOAT stores it, unless it overflows. */
  public static Optional<byte[]> sum(BigDecimal one, BigDecimal other) {
    return Optional.of(extended(one.add(other)))
        .filter(sum -> sum.precision() - sum.scale() <= EXTENDED_EXPONENT)
        .map(sum ->
            sum.setScale(SUM_DECIMALS, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString()
                .getBytes(US_ASCII));
  }

  private static String string(byte[] text) {
    return text.length > MAX_REAL_BYTES ? "" : new String(text, ISO_8859_1);
  }

  private static boolean fitsExtended(BigDecimal number) {
    return Math.abs(number.precision() - number.scale()) <= EXTENDED_EXPONENT;
  }

  /** The nearest number with so many significant bits. */
  private static BigDecimal extended(BigDecimal number) {
    if (number.signum() == 0) {
      return BigDecimal.ZERO;
    }
    int shift = 4 * Math.max(0, number.scale()) + EXTENDED_BITS;
    int bits = doubled(number.abs(), shift).toBigInteger().bitLength() - shift;
    return doubled(
        doubled(number, EXTENDED_BITS - bits).setScale(0, RoundingMode.HALF_EVEN),
        bits - EXTENDED_BITS);
  }

  private static BigDecimal doubled(BigDecimal number, int times) {
    return times >= 0
        ? number.multiply(new BigDecimal(BigInteger.ONE.shiftLeft(times)))
        : number.multiply(new BigDecimal(BigInteger.valueOf(5).pow(-times), -times));
  }

  /** Double.toString is not the same in all versions of Java, and replicas must agree. */
  private static BigDecimal shortest(double number) {
    BigDecimal exact = new BigDecimal(number);
    for (int digits = number < Double.MIN_NORMAL ? 1 : 15; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.doubleValue() == number) {
        return rounded.stripTrailingZeros();
      }
    }
  }

  private static String spell(BigDecimal number) {
    String digits = number.unscaledValue().toString();
    int exponent = digits.length() - number.scale() - 1;
    if (number.scale() <= 0
        ? exponent < digits.length() + 7
        : number.scale() < 7 || Math.abs(exponent) < 4) {
      return number.toPlainString();
    }
    return digits.charAt(0)
        + (digits.length() > 1 ? "." + digits.substring(1) : "")
        + (exponent < 0 ? "e-" : "e+")
        + Math.abs(exponent);
  }
}
