package dev.cairn.chaos.check;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import dev.cairn.chaos.history.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Judges a set whose elements are each inserted once, and whose members are listed now and then.
 */
final class Membership {
  private Membership() {}

  static Optional<Finding> check(List<Operation> key) {
    Map<String, Operation> inserts = new LinkedHashMap<>();
    key.stream()
        .filter(operation -> operation.f().equals("insert"))
        .forEach(insert -> inserts.put(insert.argument(), insert));
    // For each element, the first answer that proves it a member.
    Map<Object, Operation> proofs = new HashMap<>(inserts);
    proofs.values().removeIf(insert -> !insert.isOk());

    String set = "set " + key.get(0).key();
    for (Operation listing :
        key.stream()
            .filter(operation -> operation.isOk() && operation.f().equals("members"))
            .sorted(comparingLong(Operation::end))
            .toList()) {
      Set<Object> members = new HashSet<>();
      for (Object member : (List<?>) requireNonNull(listing.result())) {
        Operation insert = inserts.get(member);
        if (!members.add(member)) {
          return Optional.of(Finding.invalid(set + " lists " + member + " twice", listing));
        } else if (insert == null || insert.start() > listing.end()) {
          return Optional.of(
              Finding.invalid(set + " has " + member + ", which nobody had inserted", listing));
        } else if (insert.isFailed()) {
          return Optional.of(
              Finding.invalid(set + " has " + member + ", whose insert failed", insert, listing));
        }
        proofs.merge(member, listing, (one, other) -> one.end() < other.end() ? one : other);
      }
      for (Map.Entry<Object, Operation> proof : proofs.entrySet()) {
        if (proof.getValue().precedes(listing) && !members.contains(proof.getKey())) {
          return Optional.of(
              Finding.invalid(set + " lost " + proof.getKey(), proof.getValue(), listing));
        }
      }
    }
    return Optional.empty();
  }
}
