package dev.cairn.client;

/**
 * The values that a counter may take.
 *
 * @param min the lowest, included
 * @param max the highest, included
 */
public record Bounds(long min, long max) {
  /** Refuses bounds that no value could meet. */
  public Bounds {
    if (min > max) {
      throw new IllegalArgumentException("the minimum " + min + " is above the maximum " + max);
    }
  }

  /** {@return the whole 64-bit range} */
  public static Bounds none() {
    return new Bounds(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  /**
   * A floor.
   *
   * @param min the lowest value, included
   * @return the bounds
   */
  public static Bounds atLeast(long min) {
    return new Bounds(min, Long.MAX_VALUE);
  }

  /**
   * A ceiling.
   *
   * @param max the highest value, included
   * @return the bounds
   */
  public static Bounds atMost(long max) {
    return new Bounds(Long.MIN_VALUE, max);
  }
}
