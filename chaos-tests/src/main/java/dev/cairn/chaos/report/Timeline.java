package dev.cairn.chaos.report;

import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.Operation;
import dev.cairn.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The few operations behind a finding, each as a bar from its call to its answer. Only the order of
 * those moments matters, so they are evenly spaced.
 */
public final class Timeline {
  private static final int ROW = 24;
  private static final int LABELS = 470;

  private final List<Operation> operations;
  private final List<Long> moments;

  public Timeline(Finding finding) {
    this.operations = finding.evidence();
    this.moments =
        operations.stream()
            .flatMap(operation -> Stream.of(operation.start(), end(operation)))
            .distinct()
            .sorted()
            .toList();
  }

  /** For a terminal. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Operation operation : operations) {
      int from = 2 * moments.indexOf(operation.start());
      int to = 2 * moments.indexOf(end(operation));
      String bar =
          " ".repeat(from)
              + "["
              + "-".repeat(to - from - 1)
              + (operation.isOk() || operation.isFailed() ? "]" : ">");
      lines.add(bar + " ".repeat(2 * moments.size() - bar.length() + 1) + label(operation));
    }
    return lines;
  }

  String svg() {
    Svg svg = new Svg(ROW * operations.size(), LABELS, 0, moments.size() - 1);
    for (int row = 0; row < operations.size(); row++) {
      Operation operation = operations.get(row);
      String style = row == operations.size() - 1 ? "culprit" : Text.word(operation.outcome());
      svg.box(
          style,
          moments.indexOf(operation.start()),
          moments.indexOf(end(operation)),
          ROW * row + 4,
          ROW - 8,
          "called at " + operation.call().micros() / 1e6 + " s");
      svg.text("end", LABELS - 10, ROW * row + 17, label(operation));
    }
    return svg.toString();
  }

  private static String label(Operation operation) {
    return operation + " (process " + operation.call().process() + ")";
  }

  private static long end(Operation operation) {
    return operation.outcome() == Event.Type.INFO ? Operation.NEVER : operation.end();
  }
}
