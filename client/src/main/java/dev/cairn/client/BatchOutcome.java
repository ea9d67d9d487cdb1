package dev.cairn.client;

import java.util.List;
import java.util.OptionalInt;

/**
 * What came of a {@link Batch}.
 *
 * @param applied false if a condition or a bound aborted it, so that nothing changed
 * @param results one for each step that was reached: a counter's value, a write's new version, or
 *     the version that a failed condition met. It is 0 for a condition that held and for a missing
 *     key
 */
public record BatchOutcome(boolean applied, List<Long> results) {
  /** {@return the step that aborted the batch, counted from 0, or empty if it was applied} */
  public OptionalInt failedStep() {
    return applied ? OptionalInt.empty() : OptionalInt.of(results.size() - 1);
  }
}
