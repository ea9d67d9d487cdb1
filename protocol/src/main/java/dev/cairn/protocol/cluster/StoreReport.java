package dev.cairn.protocol.cluster;

import io.protostuff.Tag;
import java.util.List;
import java.util.Map;

/**
 * What one node's store holds.
 *
 * @param roomBytes what its disk can still be given, which is negative if it should shed some
 * @param discarding how many former replicas still take up its disk
 * @param demands what it could use of the rates of each limited namespace, by id
 */
public record StoreReport(
    @Tag(1) List<Held> shards,
    @Tag(2) long roomBytes,
    @Tag(3) int discarding,
    @Tag(4) Map<Integer, Allotment.Rates> demands) {

  /**
   * One replica.
   *
   * @param bytes an estimate of its size on disk, or of what has arrived of its first snapshot
   * @param middleSlot the first slot of its second half
   * @param usage the bytes of each namespace with a quota, by generation
   * @param load the operations a second that it has served of late
   * @param blank whether it has yet to be given any data
   */
  public record Held(
      @Tag(1) ShardInfo info,
      @Tag(2) long bytes,
      @Tag(3) int middleSlot,
      @Tag(4) boolean blank,
      @Tag(5) Map<Integer, Long> usage,
      @Tag(6) long load) {}
}
