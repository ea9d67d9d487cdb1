package dev.cairn.protocol.cluster;

import io.protostuff.Tag;
import java.util.List;

/**
 * What one node's store holds.
 *
 * @param roomBytes what its disk can still be given, which is negative if it should shed some
 * @param discarding how many former replicas still take up its disk
 */
public record StoreReport(
    @Tag(1) List<Held> shards, @Tag(2) long roomBytes, @Tag(3) int discarding) {

  /**
   * One replica.
   *
   * @param bytes an estimate of its size on disk, or of what has arrived of its first snapshot
   * @param middleSlot the first slot of its second half
   * @param blank whether it has yet to be given any data
   */
  public record Held(
      @Tag(1) ShardInfo info, @Tag(2) long bytes, @Tag(3) int middleSlot, @Tag(4) boolean blank) {}
}
