package dev.cairn.client;

import java.util.OptionalLong;

/**
 * The result of a conditional put.
 *
 * @param <V> the type of the value
 */
public sealed interface Outcome<V> {
  /** {@return whether the condition held, so that the value was written} */
  default boolean applied() {
    return this instanceof Applied;
  }

  /**
   * The condition held.
   *
   * @param <V> the type of the value
   * @param entry what was written
   */
  record Applied<V>(Entry<V> entry) implements Outcome<V> {}

  /**
   * The condition did not hold, and nothing changed.
   *
   * @param <V> the type of the value
   * @param currentVersion the key's version, or empty if the key is missing
   */
  record Rejected<V>(OptionalLong currentVersion) implements Outcome<V> {}
}
