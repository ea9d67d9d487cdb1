package dev.cairn.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cairn.protocol.wire.Utf8;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Locale;

/** Words for a reader, and users' bytes in a form that cannot take over a terminal. */
public final class Text {
  private static final int MAX_QUOTED_CHARS = 60;
  private static final HexFormat HEX = HexFormat.of();

  private Text() {}

  /** The bytes as text, or else as ASCII with {@code \xff} for the rest. */
  public static String of(byte[] bytes) {
    return Utf8.asText(bytes).orElseGet(() -> ascii(bytes));
  }

  public static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** Escapes control characters as JSON does, so that a line of JSON keeps its meaning. */
  public static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c) || reordersOrBreaksLines(c)) {
        shown.append(text, copied, i).append(escaped(c));
        copied = i + 1;
      }
    }
    return copied == 0 ? text : shown.append(text, copied, text.length()).toString();
  }

  /** The text in quotes, cut short enough for a message. */
  public static String quoted(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED_CHARS
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_CHARS)) + "...'";
  }

  /** For instance "1 key" or "2,000 keys". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** For instance "12.3 MiB". */
  public static String size(long bytes) {
    int power = Math.max(1, Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, 4));
    return String.format(
        Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGT".charAt(power - 1));
  }

  /** The items, separated by commas. */
  public static String list(Collection<?> items) {
    return items.stream().map(Object::toString).collect(joining(","));
  }

  /** A constant as users write it: {@code DATA_DIR} is "data-dir". */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String escaped(char c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HEX.toHexDigits(c);
    };
  }

  private static boolean reordersOrBreaksLines(char c) {
    return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }

  private static String ascii(byte[] bytes) {
    StringBuilder shown = new StringBuilder(3 * bytes.length);
    for (byte b : bytes) {
      if (b >= 0) {
        shown.append((char) b);
      } else {
        shown.append('\\').append('x').append(HEX.toHighHexDigit(b)).append(HEX.toLowHexDigit(b));
      }
    }
    return shown.toString();
  }
}
