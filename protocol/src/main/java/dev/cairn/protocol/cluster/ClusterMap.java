package dev.cairn.protocol.cluster;

import io.protostuff.Tag;
import java.util.List;
import java.util.Optional;

/**
 * The placement driver's record of the cluster, of which every node keeps a copy.
 *
 * @param version rises with every change
 * @param drivers the members of the placement driver's own group
 * @param shards in slot order, covering every slot
 */
public record ClusterMap(
    @Tag(1) String clusterId,
    @Tag(2) long version,
    @Tag(3) List<NodeInfo> nodes,
    @Tag(4) List<ReplicaId> drivers,
    @Tag(5) List<ShardInfo> shards,
    @Tag(6) List<NamespaceInfo> namespaces) {

  public Optional<NodeInfo> node(int id) {
    return nodes.stream().filter(node -> node.id() == id).findFirst();
  }

  public Optional<NamespaceInfo> namespace(String name) {
    return namespaces.stream().filter(namespace -> namespace.name().equals(name)).findFirst();
  }

  public ClusterMap withNodes(List<NodeInfo> changed) {
    return new ClusterMap(clusterId, version + 1, changed, drivers, shards, namespaces);
  }

  public ClusterMap withNamespaces(List<NamespaceInfo> changed) {
    return new ClusterMap(clusterId, version + 1, nodes, drivers, shards, changed);
  }
}
