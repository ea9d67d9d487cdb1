package dev.cairn.chaos.nemesis;

import static java.util.Comparator.comparing;

import dev.cairn.chaos.testbed.Testbed;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Brings faults in rounds: one or two at once, then healing, then calm. Each round draws on a
 * generator of its own, so a seed gives the same rounds whatever the cluster does.
 */
public final class Nemesis {
  /** A run is invalid after 10 s without service, and the rest only shows by how much. */
  private static final long MAX_WAIT_MICROS = 15_000_000;

  /** Rounds are shorter than this on average, so a lasting fault comes late, but comes. */
  private static final long SECONDS_PER_ROUND = 9;

  private final Testbed bed;
  private final LongSupplier clockMicros;
  private final BooleanSupplier serves;
  private final SplittableRandom seeds;
  private final List<Fault> passing;
  private final List<Fault> lasting;
  private final Deque<Fault> deck = new ArrayDeque<>();
  private final int drifter;
  private final Reshaper reshaper;

  /**
   * Damage may lie unnoticed for long, so a run has one lasting fault, and most rounds come first.
   */
  private long roundsUntilLasting;

  /** A nemesis for a run of some length, that asks {@code serves} whether service is back. */
  public Nemesis(
      Testbed bed,
      List<Fault> faults,
      long seed,
      Duration length,
      LongSupplier clockMicros,
      BooleanSupplier serves) {
    this.bed = bed;
    this.clockMicros = clockMicros;
    this.serves = serves;
    this.seeds = new SplittableRandom(seed);
    this.passing = new ArrayList<>(faults.stream().filter(fault -> !fault.isLasting()).toList());
    this.lasting = faults.stream().filter(Fault::isLasting).toList();
    this.reshaper = new Reshaper(bed, seed);
    this.drifter = seeds.nextInt(bed.nodes().size());
    this.roundsUntilLasting = passing.isEmpty() ? 0 : length.toSeconds() / SECONDS_PER_ROUND;
  }

  /** Plays one round, and returns after the calm that follows it. */
  public Episode round() throws IOException, InterruptedException {
    Random random = new Random(seeds.nextLong());
    List<Integer> leaders = bed.leaders();
    int leader = Math.max(0, leaders.get(random.nextInt(leaders.size())));
    long startMicros = clockMicros.getAsLong();
    Map<Fault, String> struck = new LinkedHashMap<>();
    for (Fault fault : draw(random)) {
      List<Integer> order = new ArrayList<>(bed.nodes());
      Collections.shuffle(order, random);
      order.sort(comparing(node -> node == bed.ruined()));

      struck.put(
          fault,
          fault.inject(
              new Strike(bed, reshaper, new Random(random.nextLong()), order, leader, drifter)));
      Thread.sleep(random.nextLong(100, 1_500));
    }
    Thread.sleep(random.nextLong(1_000, 2_500));

    // Nodes restart under a wrong clock, unless only two may be left to say which is wrong.
    if (bed.ruined() != Testbed.NOBODY) {
      bed.setClocksRight();
    }
    bed.heal();
    long healedMicros = clockMicros.getAsLong();
    while (!serves.getAsBoolean()
        && bed.crashes().isEmpty()
        && clockMicros.getAsLong() - healedMicros < MAX_WAIT_MICROS) {
      Thread.sleep(10);
    }
    Episode episode = new Episode(struck, startMicros, healedMicros, clockMicros.getAsLong());
    bed.setClocksRight();
    Thread.sleep(random.nextLong(1_000, 3_000));
    return episode;
  }

  /** Deals every passing fault once before any comes again, and one lasting fault in a run. */
  private List<Fault> draw(Random random) {
    Set<Fault> drawn = new LinkedHashSet<>();
    if (roundsUntilLasting-- == 0 && !lasting.isEmpty()) {
      drawn.add(lasting.get(random.nextInt(lasting.size())));
    }
    for (int count = random.nextInt(1, 3) - drawn.size();
        count > 0 && !passing.isEmpty();
        count--) {
      if (deck.isEmpty()) {
        Collections.shuffle(passing, random);
        deck.addAll(passing);
      }
      if (deck.element().reshapes() && drawn.stream().anyMatch(Fault::reshapes)) {
        break;
      }
      drawn.add(deck.remove());
    }
    // An operation needs a working cluster to begin, and then meets the other fault.
    return drawn.stream().sorted(comparing(fault -> !fault.reshapes())).toList();
  }
}
