package dev.cairn.pd.view;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.key.SlotRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One Raft group, as the map has it and as its replicas report it.
 *
 * @param leader a node, or 0
 * @param lagging the voters that are down or behind
 * @param idle whether it has a leader that agrees with the map, and nothing is being done to it
 * @param extent a shard's slots and size, or null for the placement driver
 */
public record GroupView(
    int id,
    Members members,
    int leader,
    long term,
    List<Integer> lagging,
    @Nullable Operation operation,
    boolean idle,
    @Nullable Extent extent) {

  /** A shard's slots, its size, the first slot of its second half, and its operations a second. */
  public record Extent(SlotRange slots, long bytes, int middleSlot, long load) {}

  public String name() {
    return ClusterMap.nameOf(id);
  }

  public long bytes() {
    return extent == null ? 0 : extent.bytes;
  }

  public long load() {
    return extent == null ? 0 : extent.load;
  }

  /** What a node must be to hold it. */
  public NodeInfo.Role role() {
    return extent == null ? NodeInfo.Role.PD : NodeInfo.Role.STORE;
  }

  /** What says how many replicas it should have. */
  public ClusterSetting count() {
    return extent == null ? ClusterSetting.PD_REPLICAS : ClusterSetting.REPLICAS;
  }
}
