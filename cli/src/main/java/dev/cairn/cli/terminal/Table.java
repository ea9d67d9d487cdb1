package dev.cairn.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows in aligned columns under a heading. An empty cell shows as a dash. */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  public Table(String... headings) {
    widths = new int[headings.length];
    add((Object[]) headings);
  }

  public void add(Object... cells) {
    List<String> row =
        Arrays.stream(cells)
            .map(Object::toString)
            .map(cell -> cell.isEmpty() ? "-" : Text.printable(cell))
            .toList();
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], row.get(i).length());
    }
    rows.add(row);
  }

  public void print(Terminal terminal) {
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] + 2 - row.get(i).length()));
      }
      terminal.println(line.toString().stripTrailing());
    }
  }
}
