package dev.cairn.cli.bench;

import java.util.random.RandomGenerator;

/**
 * Chooses the key of rank r in proportion to 1 / r^0.99, exactly and with no table, by Hörmann and
 * Derflinger's rejection-inversion: a point is drawn under the continuous curve, and kept if it
 * lies in the part of its rank's strip whose area is that rank's weight.
 */
public final class Zipf implements Popularity {
  private static final double EXPONENT = 0.99;

  /** A prime above any number of keys, so that stepping by it visits each key once. */
  private static final long STRIDE = 2_654_435_761L;

  /** A point no further than this below its rank is always kept, which spares most of the work. */
  private static final double SURE_DISTANCE = 2 - pointAt(startOf(2));

  private static final double FIRST_AREA = startOf(1);

  private final int keys;
  private final double lastArea;

  public Zipf(int keys) {
    this.keys = keys;
    this.lastArea = areaUpTo(keys + 0.5);
  }

  @Override
  public int pick(RandomGenerator random) {
    while (true) {
      double area = random.nextDouble(FIRST_AREA, lastArea);
      double point = pointAt(area);
      long rank = Math.min(Math.round(point), keys);
      if (rank - point <= SURE_DISTANCE || area >= startOf(rank)) {
        // Popular keys are not neighbours in real data.
        return (int) (rank * STRIDE % keys);
      }
    }
  }

  private static double startOf(long rank) {
    return areaUpTo(rank + 0.5) - Math.pow((double) rank, -EXPONENT);
  }

  private static double areaUpTo(double point) {
    return Math.pow(point, 1 - EXPONENT) / (1 - EXPONENT);
  }

  private static double pointAt(double area) {
    return Math.pow(area * (1 - EXPONENT), 1 / (1 - EXPONENT));
  }
}
