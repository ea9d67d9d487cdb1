package dev.cairn.chaos.check;

import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.Operation;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges a queue whose elements are each pushed once, and whose remainder is read at the end. */
final class Fifo {
  /** An element's way out: a pop, or a place in the remainder. */
  private record Exit(Operation push, Operation by, int place) {
    boolean isBefore(Exit other) {
      return by.equals(other.by) ? place < other.place : by.precedes(other.by);
    }
  }

  private Fifo() {}

  static Optional<Finding> check(List<Operation> key) {
    String queue = "queue " + key.get(0).key();
    Map<Object, Operation> pushes = new LinkedHashMap<>();
    key.stream()
        .filter(each -> each.f().equals("push"))
        .forEach(push -> pushes.put(push.argument(), push));
    Map<Object, Exit> exits = new LinkedHashMap<>();
    for (Operation taker :
        key.stream()
            .filter(each -> each.isOk() && !each.f().equals("push") && each.result() != null)
            .toList()) {
      for (Object element : taker.result() instanceof List<?> all ? all : List.of(taker.result())) {
        Operation push = pushes.get(element);
        if (push == null || push.isFailed() || push.start() > taker.end()) {
          return Optional.of(
              Finding.invalid(queue + " gave " + element + ", which nobody had pushed", taker));
        }
        Exit earlier = exits.put(element, new Exit(push, taker, exits.size()));
        if (earlier != null) {
          return Optional.of(
              Finding.invalid(queue + " gave " + element + " twice", earlier.by, taker));
        }
      }
    }
    return lost(queue, key, exits)
        .or(() -> overtaking(queue, exits.values()))
        .or(() -> hidden(queue, key, exits.values()));
  }

  /** Each pop with an unknown outcome may have taken one element. */
  private static Optional<Finding> lost(
      String queue, List<Operation> key, Map<Object, Exit> exits) {
    long unknownPops =
        key.stream()
            .filter(each -> each.f().equals("pop") && each.outcome() == Event.Type.INFO)
            .count();
    return key.stream()
        .filter(each -> each.isOk() && each.f().equals("remainder"))
        .findFirst()
        .flatMap(end ->
            key.stream()
                .filter(each ->
                    each.f().equals("push")
                        && each.precedes(end)
                        && !exits.containsKey(each.argument()))
                .skip(unknownPops)
                .findFirst()
                .map(push -> Finding.invalid(queue + " lost " + push.argument(), push, end)));
  }

  private static Optional<Finding> hidden(
      String queue, List<Operation> key, Collection<Exit> exits) {
    return key.stream()
        .filter(each -> each.isOk() && each.result() == null)
        .flatMap(empty ->
            exits.stream()
                .filter(exit -> exit.push.precedes(empty) && empty.precedes(exit.by))
                .map(exit ->
                    Finding.invalid(
                        queue + " seemed empty while it held " + exit.push.argument(),
                        exit.push,
                        empty)))
        .findFirst();
  }

  private static Optional<Finding> overtaking(String queue, Collection<Exit> exits) {
    return exits.stream()
        .flatMap(first ->
            exits.stream()
                .filter(second -> first.push.precedes(second.push) && second.isBefore(first))
                .map(second ->
                    Finding.invalid(
                        queue
                            + " let "
                            + second.push.argument()
                            + " overtake "
                            + first.push.argument(),
                        first.push,
                        second.push,
                        second.by)))
        .findFirst();
  }
}
