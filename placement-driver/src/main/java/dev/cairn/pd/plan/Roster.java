package dev.cairn.pd.plan;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NodeInfo;
import io.protostuff.Tag;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The cluster's map, with the one disk that may be each node.
 *
 * @param nodesByDisk node ids by disk id
 * @param lastNode the highest id that any node has had
 */
public record Roster(
    @Tag(1) ClusterMap map, @Tag(2) Map<Long, Integer> nodesByDisk, @Tag(3) int lastNode) {
  public Roster with(ClusterMap changed) {
    return new Roster(changed, nodesByDisk, lastNode);
  }

  /**
   * The roster with a further node, under a new id, unless its disk is already known or its version
   * too old.
   */
  public Roster admit(Candidate candidate) {
    if (nodesByDisk.containsKey(candidate.disk()) || candidate.level() < map.level()) {
      return this;
    }
    int id = lastNode + 1;
    List<NodeInfo> nodes =
        new ArrayList<>(
            map.withNode(candidate.formerId(), former -> former.in(NodeInfo.State.REMOVED))
                .nodes());
    nodes.replaceAll(
        node -> node.address().equals(candidate.address()) ? node.withGivenUp(true) : node);
    nodes.add(candidate.as(id));
    Map<Long, Integer> disks = new LinkedHashMap<>(nodesByDisk);
    disks.put(candidate.disk(), id);
    return new Roster(map.withNodes(nodes), disks, id);
  }
}
