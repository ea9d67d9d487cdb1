package dev.cairn.cli.bench;

import java.util.Locale;

/** A mix of single-key calls, with a fixed number of them in flight. */
public enum Workload {
  PUT256(256, 0),
  PUT32(32, 0),
  PUT1(1, 0),
  GET256(256, 100),
  GET32(32, 100),
  GET1(1, 100),
  MIX50(256, 50),
  MIX95(256, 95);

  private final int inFlight;
  private final int readPercent;

  Workload(int inFlight, int readPercent) {
    this.inFlight = inFlight;
    this.readPercent = readPercent;
  }

  public int inFlight() {
    return inFlight;
  }

  int readPercent() {
    return readPercent;
  }

  /** The mixes stand for real traffic, so they favour some keys. */
  Popularity popularity(int keys) {
    return readPercent == 0 || readPercent == 100 ? random -> random.nextInt(keys) : new Zipf(keys);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
