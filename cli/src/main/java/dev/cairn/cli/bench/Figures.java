package dev.cairn.cli.bench;

import java.util.Locale;

/** Measured numbers as tables show them. */
public final class Figures {
  private Figures() {}

  public static String whole(double number) {
    return String.format(Locale.ROOT, "%,.0f", number);
  }

  public static String millis(long micros) {
    return String.format(Locale.ROOT, "%.3f", micros / 1_000.0);
  }
}
