package dev.cairn.pd.plan;

import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.net.Address;
import io.protostuff.Tag;
import java.util.Map;
import java.util.Set;

/**
 * An empty node that offers itself to a cluster.
 *
 * @param disk the random id of its data directory
 * @param shards how many shards it asks a new cluster to have, or 0 to go by the cores
 * @param settings what it asks a new cluster to start with
 * @param formerId the node that it was until its disk was damaged, or 0
 * @param level the highest feature level that it supports
 */
public record Candidate(
    @Tag(1) long disk,
    @Tag(2) Address address,
    @Tag(3) String zone,
    @Tag(4) Set<NodeInfo.Role> roles,
    @Tag(5) int cores,
    @Tag(6) int shards,
    @Tag(7) Map<ClusterSetting, Long> settings,
    @Tag(8) int formerId,
    @Tag(9) int level) {

  NodeInfo as(int id) {
    return new NodeInfo(id, address, zone, roles, NodeInfo.State.ACTIVE, false);
  }
}
