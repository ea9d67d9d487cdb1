package dev.cairn.chaos.nemesis;

import dev.cairn.chaos.machine.Damage;
import dev.cairn.chaos.network.Frame;
import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.cli.terminal.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.random.RandomGenerator;

/** What can go wrong. A fault lasts until the testbed is healed. */
public enum Fault {
  KILL,
  KILL_MAJORITY,
  KILL_ALL,
  PAUSE,
  PARTITION,
  BRIDGE,
  RING,
  ONE_WAY,
  ISOLATE_LEADER,
  CUT_DRIVER,
  DELAY,
  LOST_REPLIES,
  CLOCK,
  POWER_LOSS,
  FULL_DISK,
  FAILING_SYNCS,
  DAMAGE,
  WIPE,
  JOIN,
  DRAIN,
  MOVE,
  SPLIT;

  private static final long[] JUMP_SECONDS = {-86_400, -3, 3, 86_400};

  /** Whether it takes the preloaded library. */
  public boolean needsMachine() {
    return this == CLOCK || this == POWER_LOSS || this == FULL_DISK || this == FAILING_SYNCS;
  }

  /** Whether it may cost a node its data, which a run survives only one node at a time. */
  public boolean isLasting() {
    return this == DAMAGE || this == WIPE;
  }

  /** Whether it is an operation of the placement driver's, with a node killed at some step. */
  public boolean reshapes() {
    return compareTo(JOIN) >= 0;
  }

  /** Brings the fault about, and says where. */
  String inject(Strike strike) throws IOException {
    Testbed bed = strike.bed();
    RandomGenerator random = strike.random();
    List<Integer> order = strike.order();
    int victim = strike.victim();
    return switch (this) {
      case KILL -> kill(bed, List.of(victim));
      case KILL_MAJORITY -> kill(bed, strike.majority());
      case KILL_ALL -> kill(bed, bed.nodes());
      case PAUSE -> {
        bed.pause(victim);
        yield "node " + victim;
      }
      case PARTITION -> {
        List<Integer> minority = strike.minority();
        strike.impose(
            Rule.stall(frame -> minority.contains(frame.from()) != minority.contains(frame.to())));
        yield "nodes " + minority + " from the rest and from clients";
      }
      case BRIDGE -> {
        int middle = order.size() / 2;
        strike.sever(
            (from, to) -> (order.indexOf(from) - middle) * (order.indexOf(to) - middle) < 0);
        yield "only node " + order.get(middle) + " reaches both sides";
      }
      case RING -> {
        // Among three, both others are neighbours, so that ring runs one way.
        Set<Integer> steps = order.size() > 3 ? Set.of(1, order.size() - 1) : Set.of(1);
        strike.sever((from, to) ->
            !steps.contains(Math.floorMod(order.indexOf(to) - order.indexOf(from), order.size())));
        yield "in the order " + order;
      }
      case ONE_WAY -> {
        boolean deaf = random.nextBoolean();
        strike.sever((from, to) -> victim == (deaf ? to : from));
        yield "node " + victim + (deaf ? " hears no other" : " is heard by no other");
      }
      case ISOLATE_LEADER -> {
        strike.sever((from, to) -> from == strike.leader() || to == strike.leader());
        yield "node " + strike.leader() + ", which clients still reach";
      }
      case CUT_DRIVER -> {
        strike.impose(Rule.drop(Frame::isForDriver));
        yield "from stores and within its group";
      }
      case DELAY -> {
        long millis = random.nextLong(20, 400);
        strike.impose(Rule.delay(millis, frame -> frame.from() == victim || frame.to() == victim));
        yield millis + " ms each way at node " + victim;
      }
      case LOST_REPLIES -> {
        Random chance = new Random(random.nextLong());
        strike.impose(Rule.reset(frame -> frame.to() == Frame.CLIENT && chance.nextInt(10) == 0));
        strike.impose(Rule.drop(frame -> frame.to() == Frame.CLIENT && chance.nextInt(50) == 0));
        yield "to clients";
      }
      case CLOCK -> {
        long seconds = JUMP_SECONDS[random.nextInt(JUMP_SECONDS.length)];
        bed.machine(strike.drifter()).shiftClock(Duration.ofSeconds(seconds));
        yield "%+d s at node %d".formatted(seconds, strike.drifter());
      }
      case POWER_LOSS -> {
        List<Integer> victims = random.nextInt(3) == 0 ? List.of(victim) : bed.nodes();
        bed.kill(victims);
        victims.forEach(node -> bed.losePower(node, random));
        yield "nodes " + victims;
      }
      case FULL_DISK -> {
        bed.doom(victim);
        bed.machine(victim).leaveFree(0);
        yield "node " + victim;
      }
      case FAILING_SYNCS -> {
        bed.doom(victim);
        bed.machine(victim).failSyncs();
        yield "node " + victim;
      }
      case DAMAGE -> {
        Damage.Target target = random.nextBoolean() ? Damage.Target.LOG : Damage.Target.DATA;
        yield "node "
            + victim
            + ": "
            + bed.ruin(
                victim,
                () ->
                    Damage.inflict(
                        bed.cluster().dataDir(victim), target, random.nextBoolean(), random));
      }
      case WIPE -> bed.ruin(victim, () -> bed.wipe(victim));
      case JOIN -> strike.reshaper().join(strike);
      case DRAIN -> strike.reshaper().drain(strike);
      case MOVE -> strike.reshaper().move(random);
      case SPLIT -> strike.reshaper().split(random);
    };
  }

  private static String kill(Testbed bed, List<Integer> victims) {
    bed.kill(victims);
    return "nodes " + victims;
  }

  @Override
  public String toString() {
    return Text.word(this);
  }
}
