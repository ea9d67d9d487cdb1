package dev.cairn.cli.bench;

import java.util.random.RandomGenerator;

/** How often each key is chosen. */
public interface Popularity {
  /** Draws the number of a key. */
  int pick(RandomGenerator random);
}
