package dev.cairn.chaos.check;

import dev.cairn.chaos.history.Operation;
import java.util.List;

/**
 * A reason why a run does not pass.
 *
 * @param evidence a few operations that show it, of which the last is the one at fault
 */
public record Finding(Verdict verdict, String summary, List<Operation> evidence) {
  public static Finding invalid(String summary, Operation... evidence) {
    return new Finding(Verdict.INVALID, summary, List.of(evidence));
  }

  public static Finding undecided(String summary) {
    return new Finding(Verdict.UNDECIDED, summary, List.of());
  }
}
