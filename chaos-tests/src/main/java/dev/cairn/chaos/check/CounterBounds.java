package dev.cairn.chaos.check;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Judges a counter that only grows. Each {@code add} and {@code count} returns its value, which is
 * at least what was acknowledged before the call, and at most what was attempted before the answer.
 */
final class CounterBounds {
  private record Moment(long position, Operation operation) {}

  private CounterBounds() {}

  static Optional<Finding> check(List<Operation> key) {
    List<Moment> moments = new ArrayList<>();
    for (Operation operation : key) {
      if (!operation.isFailed()) {
        moments.add(new Moment(operation.start(), operation));
      }
      if (operation.isOk()) {
        moments.add(new Moment(operation.end(), operation));
      }
    }
    moments.sort(comparingLong(Moment::position));

    long attempted = 0;
    long acknowledged = 0;
    long highestSeen = 0;
    Map<Long, Long> floors = new HashMap<>();

    for (Moment moment : moments) {
      Operation operation = moment.operation;
      long delta = operation.f().equals("add") ? Long.parseLong(operation.argument()) : 0;
      if (moment.position == operation.start()) {
        attempted += delta;
        floors.put(operation.start(), Math.max(acknowledged, highestSeen) + delta);
        continue;
      }
      long value = value(operation);
      long floor = requireNonNull(floors.remove(operation.start()));
      if (value < floor) {
        return fault(
            key, operation, "lost a write or was read stale: " + value + " is below " + floor);
      } else if (value > attempted) {
        return fault(
            key,
            operation,
            "doubled a write or applied a failed one: " + value + " is above " + attempted);
      }
      acknowledged += delta;
      highestSeen = Math.max(highestSeen, value);
    }
    return checkSteps(key);
  }

  /** In the order of their results, adds follow on from each other, or from unknown ones. */
  private static Optional<Finding> checkSteps(List<Operation> key) {
    List<Operation> adds = key.stream().filter(operation -> operation.f().equals("add")).toList();
    Set<Long> gaps = new HashSet<>(Set.of(0L));
    for (Operation add : adds) {
      if (add.outcome() == Event.Type.INFO) {
        gaps.addAll(gaps.stream().map(gap -> gap + Long.parseLong(add.argument())).toList());
      }
    }
    long previous = 0;
    for (Operation add :
        adds.stream()
            .filter(Operation::isOk)
            .sorted(comparingLong(CounterBounds::value))
            .toList()) {
      long gap = value(add) - Long.parseLong(add.argument()) - previous;
      if (!gaps.contains(gap)) {
        return fault(
            key,
            add,
            (gap < 0 ? "lost" : "doubled")
                + " a write: it went from "
                + previous
                + " to "
                + value(add));
      }
      previous = value(add);
    }
    return Optional.empty();
  }

  private static long value(Operation operation) {
    return Long.parseLong((String) requireNonNullElse(operation.result(), "0"));
  }

  private static Optional<Finding> fault(List<Operation> key, Operation operation, String what) {
    List<Operation> before =
        key.stream()
            .filter(other ->
                other.start() < operation.end() && !other.isFailed() && !other.equals(operation))
            .toList();
    List<Operation> evidence =
        new ArrayList<>(before.subList(Math.max(0, before.size() - 6), before.size()));
    evidence.add(operation);
    return Optional.of(
        new Finding(Verdict.INVALID, "counter " + operation.key() + " " + what, evidence));
  }
}
