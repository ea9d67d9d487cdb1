package dev.cairn.cli.options;

import dev.cairn.cli.terminal.Text;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;

/** Durations and sizes, which are whole numbers with a unit. */
public final class Units {
  private static final Pattern QUANTITY = Pattern.compile("([0-9]+)([a-z]*)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Map<String, Long> BYTES =
      Map.of("b", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30, "t", 1L << 40);

  private Units() {}

  /** For options that are sizes. Those of type {@code Duration} need no converter named. */
  public static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return bytes(text);
    }
  }

  public static Duration duration(String text) {
    return Duration.ofMillis(parse(text, MILLIS, "a duration like 500ms, 10s, 5m, 1h or 7d"));
  }

  public static long bytes(String text) {
    return parse(text.toLowerCase(Locale.ROOT), BYTES, "a size like 512k, 256m or 2g");
  }

  /** The duration as a user would write it. */
  public static String format(Duration duration) {
    return format(duration.toMillis(), MILLIS);
  }

  /** The size as a user would write it. */
  public static String formatBytes(long bytes) {
    return format(bytes, BYTES);
  }

  /** In the largest unit that leaves a whole number. */
  private static String format(long amount, Map<String, Long> units) {
    var unit =
        units.entrySet().stream()
            .filter(each -> amount % each.getValue() == 0)
            .max(Map.Entry.comparingByValue())
            .orElseThrow();
    return amount / unit.getValue() + unit.getKey();
  }

  private static long parse(String text, Map<String, Long> units, String expected) {
    Matcher parts = QUANTITY.matcher(text);
    Long unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException(Text.quoted(text) + " is not " + expected);
    }
    try {
      return Math.multiplyExact(Long.parseLong(parts.group(1)), unit);
    } catch (ArithmeticException | NumberFormatException e) {
      throw new IllegalArgumentException(Text.quoted(text) + " is too large", e);
    }
  }
}
