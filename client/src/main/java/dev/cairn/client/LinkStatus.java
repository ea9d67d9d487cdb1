package dev.cairn.client;

import dev.cairn.protocol.key.SlotRange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A linked namespace as its units report it now.
 *
 * @param units this one first
 * @param flows one for each unit that answered and each other that it follows
 */
public record LinkStatus(List<Member> units, List<Flow> flows) {
  /**
   * One unit.
   *
   * @param clusterId its cluster
   * @param addresses some of its nodes, separated by commas
   * @param problem why it gave no report, if it gave none
   * @param home the slots whose writes are its to take
   * @param opening those of them that it does not take yet
   */
  public record Member(
      String clusterId,
      String addresses,
      Optional<String> problem,
      List<SlotRange> home,
      List<SlotRange> opening) {}

  /**
   * What one unit has of another's writes.
   *
   * @param from the cluster that wrote them
   * @param to the cluster that follows it
   * @param slots how many slots it follows
   * @param uncopiedSlots how many of those it has yet to copy
   * @param lag of the others, unless the source gave no report
   * @param completeUntil a time of the source's up to which it has every write of the slots it has
   *     copied
   */
  public record Flow(
      String from,
      String to,
      int slots,
      int uncopiedSlots,
      Optional<Lag> lag,
      Optional<Instant> completeUntil) {}

  /**
   * What a source has written and a follower lacks.
   *
   * @param age of the oldest such write
   * @param bytes of them all, before they are merged and compressed
   */
  public record Lag(Duration age, long bytes) {}

  /**
   * {@return whether every unit has answered, has copied every slot, and takes the writes of its
   * own}
   */
  public boolean isSettled() {
    return units.stream().allMatch(unit -> unit.problem.isEmpty() && unit.opening.isEmpty())
        && flows.stream().allMatch(flow -> flow.uncopiedSlots == 0);
  }
}
