package dev.cairn.chaos.nemesis;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.cli.terminal.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;

/** Kills one party to an operation at one of its steps, which it knows by the nodes' logs. */
record Ambush(Step step, Party party) {
  private static final long PATIENCE_NANOS = SECONDS.toNanos(10);
  private static final Pattern MOVE =
      Pattern.compile(
          "Starting to move (?:shard (\\d+)|the placement driver) from node (\\d+) to node (\\d+)");
  private static final Pattern SPLIT = Pattern.compile("Starting to split shard (\\d+)");

  /** What a node logs as it takes the step, for a group's id. The first is the order itself. */
  enum Step {
    ORDERED(""),
    BEGUN("Group %d begins to change"),
    COPYING("Group %d copies itself"),
    INSTALLED("Group %d caught up by snapshot"),
    SWAPPING("Group %d swaps its voters"),
    SETTLING("Group %d settles on"),
    DELETING("Group %d has left this node"),
    FLUSHING("Group %d prepares to split"),
    DIVIDED("Group %d has split off");

    private final String words;

    Step(String words) {
      this.words = words;
    }
  }

  /** The witness is the node that takes the step, which is mostly the group's leader. */
  enum Party {
    SOURCE,
    TARGET,
    DRIVER,
    WITNESS
  }

  static final List<Ambush> ON_MOVES =
      all(EnumSet.range(Step.ORDERED, Step.DELETING), EnumSet.allOf(Party.class));
  static final List<Ambush> ON_SPLITS =
      all(
          EnumSet.of(Step.ORDERED, Step.FLUSHING, Step.DIVIDED),
          EnumSet.of(Party.DRIVER, Party.WITNESS));

  /**
   * Has {@code start} set things going, waits for the first such operation, and says what it did.
   */
  String spring(Testbed bed, boolean onSplit, Runnable start) {
    LogWatch logs = new LogWatch(bed);
    start.run();
    long deadlineNanos = System.nanoTime() + PATIENCE_NANOS;
    LogWatch.Line order = logs.await(onSplit ? SPLIT : MOVE, deadlineNanos);
    if (order == null) {
      return "nothing began";
    }
    int group = Integer.parseInt(requireNonNullElse(order.match().group(1), "0"));
    LogWatch.Line taken =
        step == Step.ORDERED
            ? order
            : logs.await(Pattern.compile(step.words.formatted(group)), deadlineNanos);
    if (taken == null) {
      return "it did not get to " + Text.word(step);
    }
    int victim =
        switch (party) {
          case SOURCE -> bed.nodeOf(Integer.parseInt(order.match().group(2)));
          case TARGET -> bed.nodeOf(Integer.parseInt(order.match().group(3)));
          case DRIVER -> order.node();
          case WITNESS -> taken.node();
        };
    bed.kill(List.of(victim));
    return "killed the %s, node %d, at %s".formatted(Text.word(party), victim, Text.word(step));
  }

  /** In a fixed, mixed order, so that consecutive seeds go through them all. */
  private static List<Ambush> all(Set<Step> steps, Set<Party> parties) {
    List<Ambush> all = new ArrayList<>();
    steps.forEach(step -> parties.forEach(party -> all.add(new Ambush(step, party))));
    Collections.shuffle(all, new Random(1));
    return List.copyOf(all);
  }
}
