package dev.cairn.chaos.nemesis;

import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.testbed.Testbed;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.random.RandomGenerator;

/**
 * The circumstances of one fault.
 *
 * @param order the nodes in a random order
 * @param leader a node that led a shard before the fault
 * @param drifter the one node whose clock goes wrong in this run
 */
record Strike(
    Testbed bed,
    Reshaper reshaper,
    RandomGenerator random,
    List<Integer> order,
    int leader,
    int drifter) {
  /** Leaders are the more rewarding victims. */
  int victim() {
    return random.nextBoolean() && order.contains(leader) ? leader : order.get(0);
  }

  List<Integer> minority() {
    return order.subList(0, Math.max(1, (order.size() - 1) / 2));
  }

  List<Integer> majority() {
    return order.subList(0, order.size() / 2 + 1);
  }

  void impose(Rule rule) {
    bed.relay().impose(rule);
  }

  /** Stalls all that one node sends to another, for the pairs that are picked out. */
  void sever(BiPredicate<Integer, Integer> fromTo) {
    impose(Rule.stall(frame -> frame.isBetweenNodes() && fromTo.test(frame.from(), frame.to())));
  }
}
