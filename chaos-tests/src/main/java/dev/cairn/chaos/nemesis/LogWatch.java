package dev.cairn.chaos.nemesis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.testbed.Testbed;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows what every node logs from now on. */
final class LogWatch {
  /** What a node has logged. */
  record Line(int node, MatchResult match) {}

  private final Testbed bed;
  private final int[] starts;

  LogWatch(Testbed bed) {
    this.bed = bed;
    this.starts =
        IntStream.range(0, bed.cluster().size()).map(node -> bed.log(node).length()).toArray();
  }

  /** The first line that matches, or null at the deadline. */
  @Nullable Line await(Pattern words, long deadlineNanos) {
    while (System.nanoTime() - deadlineNanos < 0) {
      for (int node = 0; node < starts.length; node++) {
        Matcher matcher = words.matcher(bed.log(node));
        if (matcher.find(starts[node])) {
          return new Line(node, matcher.toMatchResult());
        }
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(1));
    }
    return null;
  }
}
