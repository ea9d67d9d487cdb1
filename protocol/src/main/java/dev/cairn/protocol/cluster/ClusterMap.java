package dev.cairn.protocol.cluster;

import dev.cairn.protocol.access.Users;
import io.protostuff.Tag;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The placement driver's record of the cluster, of which every node keeps a copy.
 *
 * @param version rises with every change
 * @param nodes all that there have been, by ascending id
 * @param drivers the members of the placement driver's own group
 * @param shards in slot order, covering every slot
 * @param settings those that were set
 * @param operations those under way, at most one for each group
 * @param users none in the copies that are given to users
 * @param level see {@link Level}
 */
public record ClusterMap(
    @Tag(1) String clusterId,
    @Tag(2) long version,
    @Tag(3) List<NodeInfo> nodes,
    @Tag(4) Members drivers,
    @Tag(5) List<ShardInfo> shards,
    @Tag(6) Tenants tenants,
    @Tag(7) Map<ClusterSetting, Long> settings,
    @Tag(8) List<Operation> operations,
    @Tag(9) Users users,
    @Tag(10) int level) {

  /** The placement driver's own group. Shards are numbered from 1. */
  public static final int DRIVER_GROUP = 0;

  /** The version of a cluster's founding map. */
  public static final long FIRST_VERSION = 1;

  private static final int MAX_HOT_ZONE = 10;

  /** The map with which a cluster is founded. */
  public static ClusterMap founding(
      String clusterId,
      List<NodeInfo> nodes,
      Members drivers,
      List<ShardInfo> shards,
      Map<ClusterSetting, Long> settings,
      int level) {
    return new ClusterMap(
        clusterId,
        FIRST_VERSION,
        nodes,
        drivers,
        shards,
        Tenants.FIRST,
        settings,
        List.of(),
        Users.FIRST,
        level);
  }

  public static String nameOf(int group) {
    return group == DRIVER_GROUP ? "the placement driver" : "shard " + group;
  }

  /** The nodes that have not been removed. */
  public List<NodeInfo> presentNodes() {
    return nodes.stream().filter(node -> node.state() != NodeInfo.State.REMOVED).toList();
  }

  public Optional<NodeInfo> node(int id) {
    return nodes.stream().filter(node -> node.id() == id).findFirst();
  }

  public Optional<ShardInfo> shard(int id) {
    return shards.stream().filter(shard -> shard.id() == id).findFirst();
  }

  public ShardInfo shardAt(int slot) {
    return shards.stream().filter(shard -> shard.slots().contains(slot)).findFirst().orElseThrow();
  }

  /** The stores that serve a slot's hot keys. */
  public List<Integer> hotZone(int slot) {
    List<Integer> stores =
        nodes.stream()
            .filter(node ->
                node.state() == NodeInfo.State.ACTIVE
                    && !node.givenUp()
                    && node.roles().contains(NodeInfo.Role.STORE))
            .map(NodeInfo::id)
            .toList();
    return IntStream.range(slot, slot + Math.min(stores.size(), MAX_HOT_ZONE))
        .mapToObj(place -> stores.get(place % stores.size()))
        .toList();
  }

  public Optional<NamespaceInfo> namespace(String name) {
    return tenants.named(name);
  }

  public Optional<Operation> operation(int group) {
    return operations.stream().filter(operation -> operation.group() == group).findFirst();
  }

  public long get(ClusterSetting setting) {
    return setting.in(settings);
  }

  public ClusterMap withIdentity(String id, long newVersion) {
    return new ClusterMap(
        id, newVersion, nodes, drivers, shards, tenants, settings, operations, users, level);
  }

  public ClusterMap withNodes(List<NodeInfo> changed) {
    return new ClusterMap(
        clusterId, version, changed, drivers, shards, tenants, settings, operations, users, level);
  }

  public ClusterMap withNode(int id, UnaryOperator<NodeInfo> change) {
    return withNodes(
        nodes.stream().map(node -> node.id() == id ? change.apply(node) : node).toList());
  }

  public ClusterMap withDrivers(Members changed) {
    return new ClusterMap(
        clusterId, version, nodes, changed, shards, tenants, settings, operations, users, level);
  }

  public ClusterMap withShards(List<ShardInfo> changed) {
    return new ClusterMap(
        clusterId, version, nodes, drivers, changed, tenants, settings, operations, users, level);
  }

  /** The map with what is newer among {@code told}, as far as {@link ShardInfo#merge} takes it. */
  public ClusterMap withNewsOf(Collection<ShardInfo> told) {
    return withShards(ShardInfo.merge(shards, told));
  }

  public ClusterMap withTenants(Tenants changed) {
    return new ClusterMap(
        clusterId, version, nodes, drivers, shards, changed, settings, operations, users, level);
  }

  public ClusterMap withSetting(ClusterSetting setting, long value) {
    Map<ClusterSetting, Long> changed = new TreeMap<>(settings);
    changed.put(setting, value);
    return new ClusterMap(
        clusterId, version, nodes, drivers, shards, tenants, changed, operations, users, level);
  }

  public ClusterMap withOperations(List<Operation> changed) {
    return new ClusterMap(
        clusterId, version, nodes, drivers, shards, tenants, settings, changed, users, level);
  }

  public ClusterMap withUsers(Users changed) {
    return new ClusterMap(
        clusterId, version, nodes, drivers, shards, tenants, settings, operations, changed, level);
  }

  public ClusterMap withLevel(int changed) {
    return new ClusterMap(
        clusterId, version, nodes, drivers, shards, tenants, settings, operations, users, changed);
  }
}
