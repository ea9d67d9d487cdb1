package dev.cairn.chaos.report;

import com.google.common.html.HtmlEscapers;
import java.util.Locale;

/** A drawing whose horizontal axis is time. Text is escaped. */
final class Svg {
  static final int WIDTH = 1_100;

  private final StringBuilder out = new StringBuilder();
  private final double left;
  private final long from;
  private final double scale;

  /** A drawing that spans the times from {@code from} to {@code to}, after a left margin. */
  Svg(int height, double left, long from, long to) {
    this.left = left;
    this.from = from;
    this.scale = (WIDTH - left - 20) / Math.max(1, to - from);
    add("<svg viewBox='0 0 %d %d' role='img'>", WIDTH, height);
  }

  static String escape(Object text) {
    return HtmlEscapers.htmlEscaper().escape(text.toString());
  }

  double x(long time) {
    return left + (time - from) * scale;
  }

  void box(String style, long fromTime, long toTime, double y, double height, Object tip) {
    add(
        "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f'><title>%s</title></rect>",
        style, x(fromTime), y, Math.max(2, x(toTime) - x(fromTime)), height, escape(tip));
  }

  void dot(String style, long time, double y) {
    add("<circle class='%s' cx='%.1f' cy='%.1f' r='1.8'/>", style, x(time), y);
  }

  void rule(double y) {
    add("<line x1='%.1f' x2='%d' y1='%.1f' y2='%.1f'/>", left, WIDTH - 20, y, y);
  }

  void text(String anchor, double x, double y, Object text) {
    add("<text text-anchor='%s' x='%.1f' y='%.1f'>%s</text>", anchor, x, y, escape(text));
  }

  @Override
  public String toString() {
    return out + "</svg>\n";
  }

  @com.google.errorprone.annotations.FormatMethod
  private void add(String format, Object... values) {
    out.append(String.format(Locale.ROOT, format, values));
  }
}
