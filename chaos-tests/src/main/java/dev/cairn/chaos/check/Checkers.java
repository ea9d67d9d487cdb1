package dev.cairn.chaos.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.cairn.chaos.history.History;
import dev.cairn.chaos.history.Operation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Gives each key of a history to the checkers that know its operations. */
public final class Checkers {
  private Checkers() {}

  /** At most one finding for each key. */
  public static List<Finding> check(History history) {
    return history.byKey().stream().toList().parallelStream()
        .flatMap(key -> check(key).stream())
        .toList();
  }

  private static Optional<Finding> check(List<Operation> key) {
    Set<String> kinds = key.stream().map(Operation::f).collect(toSet());
    try {
      if (Set.of("read", "glimpse", "write", "append", "cas").containsAll(kinds)) {
        return Linearizability.check(Staleness.asReads(key), Linearizability.STEPS);
      } else if (Set.of("add", "count").containsAll(kinds)) {
        return CounterBounds.check(key);
      } else if (Set.of("insert", "members").containsAll(kinds)) {
        return Membership.check(key);
      } else if (Set.of("push", "pop", "remainder").containsAll(kinds)) {
        return Fifo.check(key);
      } else if (Set.of("hold", "peek").containsAll(kinds)) {
        return Expiries.check(key);
      } else if (Set.of("expect", "transfer", "buy", "lock", "change").containsAll(kinds)) {
        return key.stream()
            .filter(operation ->
                operation.f().equals("expect")
                    && operation.isOk()
                    && !Objects.equals(
                        operation.call().value(), requireNonNull(operation.answer()).value()))
            .findFirst()
            .map(broken ->
                Finding.invalid(
                    "key "
                        + broken.key()
                        + ": expected "
                        + broken.call().value()
                        + ", but found "
                        + requireNonNull(broken.answer()).value()));
      }
      return Optional.of(
          Finding.undecided(
              "key "
                  + key.get(0).key()
                  + ": no checker knows the operations "
                  + new TreeSet<>(kinds)));
    } catch (ClassCastException
        | NullPointerException
        | IllegalArgumentException
        | IndexOutOfBoundsException e) {
      return Optional.of(
          Finding.undecided(
              "key " + key.get(0).key() + ": an operation's value does not suit its kind"));
    }
  }
}
