package dev.cairn.chaos.nemesis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.stream.Collectors.joining;

import java.util.Map;

/**
 * One round of faults.
 *
 * @param faults in the order that they began, each with where it struck
 * @param servedMicros when every shard and the placement driver served again, or were given up
 */
public record Episode(
    Map<Fault, String> faults, long startMicros, long healedMicros, long servedMicros) {
  public long recoveryMillis() {
    return MICROSECONDS.toMillis(servedMicros - healedMicros);
  }

  @Override
  public String toString() {
    return faults.entrySet().stream()
        .map(fault -> fault.getKey() + " (" + fault.getValue() + ")")
        .collect(joining(" + "));
  }
}
