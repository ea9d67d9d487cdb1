package dev.cairn.chaos.check;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
    Set<Long> sums = new HashSet<>();
    for (Moment moment : moments) {
      Operation operation = moment.operation;
      long delta = operation.f().equals("add") ? Long.parseLong(operation.argument()) : 0;
      if (moment.position == operation.start()) {
        attempted += delta;
        floors.put(operation.start(), Math.max(acknowledged, highestSeen) + delta);
        continue;
      }
      long value = Long.parseLong((String) requireNonNullElse(operation.result(), "0"));
      long floor = requireNonNull(floors.remove(operation.start()));
      if (value < floor) {
        return fault(
            key, operation, "lost a write or was read stale: " + value + " is below " + floor);
      } else if (value > attempted) {
        return fault(
            key,
            operation,
            "doubled a write or applied a failed one: " + value + " is above " + attempted);
      } else if (delta > 0 && !sums.add(value)) {
        return fault(key, operation, "lost a write: two adds returned " + value);
      }
      acknowledged += delta;
      highestSeen = Math.max(highestSeen, value);
    }
    return Optional.empty();
  }

  private static Optional<Finding> fault(List<Operation> key, Operation operation, String what) {
    List<Operation> before =
        key.stream()
            .filter(
                other ->
                    other.start() < operation.end()
                        && !other.isFailed()
                        && !other.equals(operation))
            .toList();
    List<Operation> evidence =
        new ArrayList<>(before.subList(Math.max(0, before.size() - 6), before.size()));
    evidence.add(operation);
    return Optional.of(
        new Finding(Verdict.INVALID, "counter " + operation.key() + " " + what, evidence));
  }
}
