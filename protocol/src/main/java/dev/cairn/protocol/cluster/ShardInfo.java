package dev.cairn.protocol.cluster;

import dev.cairn.protocol.key.SlotRange;
import io.protostuff.Tag;
import java.util.List;

/**
 * A range of slots and the Raft group that holds it.
 *
 * @param epoch rises whenever the range changes
 */
public record ShardInfo(
    @Tag(1) int id, @Tag(2) SlotRange slots, @Tag(3) long epoch, @Tag(4) List<ReplicaId> replicas) {
  public List<Integer> nodes() {
    return replicas.stream().map(ReplicaId::node).toList();
  }
}
