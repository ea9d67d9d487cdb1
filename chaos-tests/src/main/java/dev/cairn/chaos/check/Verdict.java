package dev.cairn.chaos.check;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What is known of a history, from best to worst. Only a valid one passes. */
public enum Verdict {
  VALID(0),
  UNDECIDED(2),
  INVALID(1);

  private final int exitCode;

  Verdict(int exitCode) {
    this.exitCode = exitCode;
  }

  public static Verdict of(List<Finding> findings) {
    return findings.stream().map(Finding::verdict).max(Comparator.naturalOrder()).orElse(VALID);
  }

  public int exitCode() {
    return exitCode;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
