package dev.cairn.benchmarks.compare;

import java.util.Locale;
import java.util.Map;

/** A bar for each workload, as SVG. */
final class Chart {
  private static final int ROW = 26;
  private static final int TOP = 40;
  private static final int LEFT = 80;
  private static final int LONGEST = 480;

  private Chart() {}

  /** Given how many times as fast as the best peer Cairn is. */
  static String of(Map<String, Double> leads) {
    double unit = LONGEST / leads.values().stream().reduce(1.0, Math::max);
    int bottom = TOP + ROW * leads.size();
    StringBuilder bars = new StringBuilder();
    int y = TOP;
    for (Map.Entry<String, Double> lead : leads.entrySet()) {
      long width = Math.round(unit * lead.getValue());
      bars.append(
          String.format(
              Locale.ROOT,
              """
              <text x="%d" y="%d" text-anchor="end">%s</text>
              <rect x="%d" y="%d" width="%d" height="18" fill="#5b9bd5"/>
              <text x="%d" y="%d">%.1f×</text>
              """,
              LEFT - 8,
              y + 14,
              lead.getKey(),
              LEFT,
              y,
              width,
              LEFT + width + 6,
              y + 14,
              lead.getValue()));
      y += ROW;
    }
    long level = LEFT + Math.round(unit);
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="620" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        <text x="%d" y="22" font-weight="bold">Cairn's speed, as a multiple of the best peer's</text>
        %s<path d="M%d %dV%d" stroke="black" stroke-dasharray="3"/>
        <text x="%d" y="%d" text-anchor="middle">the peer</text>
        </svg>
        """,
        bottom + ROW,
        LEFT,
        bars,
        level,
        TOP - 6,
        bottom,
        level,
        bottom + 15);
  }
}
