package dev.cairn.chaos.nemesis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.testbed.Testbed;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Brings faults in rounds: one or two at once, then healing, then calm. Each round draws on a
 * generator of its own, so a seed gives the same rounds whatever the cluster does.
 */
public final class Nemesis {
  private static final long MAX_WAIT_MICROS = 30_000_000;

  private final Testbed bed;
  private final LongSupplier clockMicros;
  private final SplittableRandom seeds;
  private final List<Fault> kinds;
  private final Deque<Fault> deck = new ArrayDeque<>();
  private final int drifter;

  public Nemesis(Testbed bed, Collection<Fault> faults, long seed, LongSupplier clockMicros) {
    this.bed = bed;
    this.clockMicros = clockMicros;
    this.seeds = new SplittableRandom(seed);
    this.kinds = new ArrayList<>(faults);
    this.drifter = seeds.nextInt(bed.nodes().size());
  }

  /** Plays one round, and returns after the calm that follows it. */
  public Episode round() throws IOException, InterruptedException {
    Random random = new Random(seeds.nextLong());
    List<Integer> leaders = bed.leaders();
    int leader = Math.max(0, leaders.get(random.nextInt(leaders.size())));
    long startMicros = clockMicros.getAsLong();
    Map<Fault, String> struck = new LinkedHashMap<>();
    for (int count = random.nextInt(1, 3); count > 0 && !kinds.isEmpty(); count--) {
      Fault fault = draw(random);
      if (!struck.containsKey(fault)) {
        List<Integer> order = new ArrayList<>(bed.nodes());
        Collections.shuffle(order, random);
        struck.put(
            fault,
            fault.inject(new Strike(bed, new Random(random.nextLong()), order, leader, drifter)));
        Thread.sleep(random.nextLong(100, 1_500));
      }
    }
    Thread.sleep(random.nextLong(1_000, 2_500));
    bed.heal();
    long healedMicros = clockMicros.getAsLong();
    awaitService();
    Episode episode = new Episode(struck, startMicros, healedMicros, clockMicros.getAsLong());
    Thread.sleep(random.nextLong(1_000, 3_000));
    return episode;
  }

  /** Deals every kind once before any comes again. Lasting faults come once in a run. */
  private Fault draw(Random random) {
    if (deck.isEmpty()) {
      Collections.shuffle(kinds, random);
      deck.addAll(kinds);
    }
    Fault fault = deck.remove();
    if (fault.isLasting()) {
      kinds.removeIf(Fault::isLasting);
      deck.removeIf(Fault::isLasting);
    }
    return fault;
  }

  /** Waits until the cluster serves, a node has crashed, or it is far too late. */
  private void awaitService() {
    long startMicros = clockMicros.getAsLong();
    while (!bed.serves()
        && bed.crashes().isEmpty()
        && clockMicros.getAsLong() - startMicros < MAX_WAIT_MICROS) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(10));
    }
  }
}
