package dev.cairn.cli.terminal;

import java.io.PrintStream;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;

/** Redraws a progress bar on one line of the screen, and leaves that line empty. */
final class ProgressLine implements ProgressBarConsumer {
  private static final int COLUMNS = 79;
  private static final int REDRAW_MILLIS = 200;

  private final PrintStream screen;
  private boolean drawing;

  private ProgressLine(boolean visible, PrintStream screen) {
    this.drawing = visible;
    this.screen = screen;
  }

  static ProgressBarBuilder bar(String task, long total, boolean visible, PrintStream screen) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(total)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(REDRAW_MILLIS)
        .continuousUpdate()
        .setConsumer(new ProgressLine(visible, screen));
  }

  @Override
  public int getMaxRenderedLength() {
    return COLUMNS;
  }

  @Override
  public synchronized void accept(String bar) {
    if (drawing) {
      screen.print("\r" + bar + "\033[K");
      screen.flush();
    }
  }

  @Override
  public synchronized void close() {
    accept("");
    drawing = false;
  }
}
