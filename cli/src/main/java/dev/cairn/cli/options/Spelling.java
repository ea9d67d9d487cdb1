package dev.cairn.cli.options;

import static java.util.Comparator.comparingInt;

import dev.cairn.cli.terminal.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.stream.IntStream;

/** Points from a mistyped name to the one that was probably meant. */
public final class Spelling {
  private Spelling() {}

  /** Words for a name that is none of those known. */
  public static String unknown(String kind, String name, Collection<String> known) {
    String nearest = Collections.min(known, comparingInt(other -> distance(name, other)));
    return "unknown " + kind + " " + Text.quoted(name) + " (the nearest is '" + nearest + "')";
  }

  /** The fewest insertions and deletions that turn one into the other. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int[] above = row.clone();
      row[0] = i + 1;
      for (int j = 0; j < to.length(); j++) {
        row[j + 1] = from.charAt(i) == to.charAt(j) ? above[j] : 1 + Math.min(row[j], above[j + 1]);
      }
    }
    return row[to.length()];
  }
}
