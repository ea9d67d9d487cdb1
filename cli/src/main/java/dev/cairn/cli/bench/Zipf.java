package dev.cairn.cli.bench;

import java.util.random.RandomGenerator;

/**
 * Chooses the key of rank r in proportion to 1 / r^skew, exactly and with no table, by Hörmann and
 * Derflinger's rejection-inversion: a point is drawn under the continuous curve, and kept if it
 * lies in the part of its rank's strip whose area is that rank's weight.
 */
public final class Zipf implements Popularity {
  private static final double USUAL_SKEW = 0.99;

  /** A prime above any number of keys, so that stepping by it visits each key once. */
  private static final long STRIDE = 2_654_435_761L;

  /** A point no further than this below its rank is always kept, which spares most of the work. */
  private final double sureDistance;

  private final double skew;
  private final double firstArea;

  private final int keys;
  private final double lastArea;

  public Zipf(int keys) {
    this(keys, USUAL_SKEW);
  }

  /** The skew is above 0, and is not 1. */
  public Zipf(int keys, double skew) {
    this.keys = keys;
    this.skew = skew;
    this.sureDistance = 2 - pointAt(startOf(2));
    this.firstArea = startOf(1);
    this.lastArea = areaUpTo(keys + 0.5);
  }

  @Override
  public int pick(RandomGenerator random) {
    while (true) {
      double area = random.nextDouble(firstArea, lastArea);
      double point = pointAt(area);
      long rank = Math.min(Math.round(point), keys);
      if (rank - point <= sureDistance || area >= startOf(rank)) {
        // Popular keys are not neighbours in real data.
        return (int) (rank * STRIDE % keys);
      }
    }
  }

  private double startOf(long rank) {
    return areaUpTo(rank + 0.5) - Math.pow((double) rank, -skew);
  }

  private double areaUpTo(double point) {
    return Math.pow(point, 1 - skew) / (1 - skew);
  }

  private double pointAt(double area) {
    return Math.pow(area * (1 - skew), 1 / (1 - skew));
  }
}
