package dev.cairn.chaos.check;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.history.Operation;
import java.util.List;
import java.util.Optional;

/**
 * Judges a key that is written once, by a {@code hold} whose value is its life in milliseconds. It
 * must not go early, come back, or stay on.
 */
final class Expiries {
  /** How far the cluster's time may be from the truth. */
  private static final long SKEW_MICROS = 500_000;

  private Expiries() {}

  static Optional<Finding> check(List<Operation> key) {
    List<Operation> holds = key.stream().filter(operation -> operation.f().equals("hold")).toList();
    if (holds.size() != 1) {
      return Optional.of(
          Finding.undecided("key " + key.get(0).key() + " is not held exactly once"));
    }
    Operation hold = holds.get(0);
    long lifeMicros = MILLISECONDS.toMicros(Long.parseLong(hold.argument()));
    String name = "key " + hold.key();

    // The earliest answers that prove the key written, and then gone.
    Operation written = hold.isOk() ? hold : null;
    Operation gone = null;
    for (Operation peek :
        key.stream()
            .filter(operation -> operation.isOk() && operation.f().equals("peek"))
            .sorted(comparingLong(Operation::end))
            .toList()) {
      if (peek.result() == null) {
        if (written != null && written.precedes(peek)) {
          if (peek.endMicros() < hold.call().micros() + lifeMicros - SKEW_MICROS) {
            return Optional.of(Finding.invalid(name + " expired early, or was lost", hold, peek));
          }
          gone = requireNonNullElse(gone, peek);
        }
      } else if (hold.isFailed()) {
        return Optional.of(Finding.invalid(name + " exists, though its write failed", hold, peek));
      } else if (gone != null && gone.precedes(peek)) {
        return Optional.of(Finding.invalid(name + " came back after it expired", hold, gone, peek));
      } else if (written != null
          && peek.call().micros() > written.endMicros() + lifeMicros + SKEW_MICROS) {
        return Optional.of(Finding.invalid(name + " outlived its time", hold, peek));
      } else if (written == null) {
        written = peek;
      }
    }
    return Optional.empty();
  }
}
