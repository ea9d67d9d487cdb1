package dev.cairn.pd.records;

import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.log.Tenancy;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.Tenants;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Founds the placement driver's group anew on one stopped node, from the newest map that the node
 * has: its own copy, or that in its replica of the records, with all that its log holds.
 */
public final class Refounding {
  /** More nodes, shards or namespaces than the lost members can have numbered unseen. */
  private static final int NUMBER_GAP = 100;

  private static final long VERSION_GAP = 1L << 32;

  private final Path file;
  private final Roster roster;

  /**
   * From the records in {@code file}, if the node has any, and its own roster with its last map.
   */
  public Refounding(Path file, SharedLog log, Roster own) {
    this.file = file;
    Optional<RecordsMachine> machine =
        RecordsMachine.open(file).filter(found -> found.appliedIndex() > 0);
    machine.ifPresent(new Tenancy(log, ClusterMap.DRIVER_GROUP)::replayInto);
    Roster logged = machine.map(found -> found.records().roster()).orElse(own);
    ClusterMap newer = logged.map().version() >= own.map().version() ? logged.map() : own.map();
    // The node may have deleted replicas on news that the records lack, and must not get them back.
    this.roster = logged.with(newer.withNewsOf(own.map().shards()));
  }

  public ClusterMap map() {
    return roster.map();
  }

  /** The same cluster, whose other nodes take this map for the newest. */
  public Roster keepingCluster(int self, Tenants adopted) {
    ClusterMap map = map();
    return store(
        roster.with(map.withIdentity(map.clusterId(), map.version() + VERSION_GAP)),
        self,
        NUMBER_GAP,
        newest(adopted));
  }

  /** A cluster of this node alone, which no node of the old one can talk to. */
  public Roster asNewCluster(
      String clusterId, long disk, int self, List<ShardInfo> shards, Tenants adopted) {
    NodeInfo old = map().node(self).orElseThrow();
    var node =
        new NodeInfo(
            self,
            old.address(),
            old.zone(),
            Set.of(NodeInfo.Role.values()),
            NodeInfo.State.ACTIVE,
            false);
    ClusterMap alone =
        map()
            .withIdentity(clusterId, map().version() + VERSION_GAP)
            .withNodes(List.of(node))
            .withShards(shards);
    return store(
        new Roster(alone, Map.of(disk, self), roster.lastNode()),
        self,
        0,
        newest(adopted).unlinked());
  }

  /** Shards delete the namespaces that these lack, and may have heard of more than the map has. */
  private Tenants newest(Tenants adopted) {
    return adopted.revision() > map().tenants().revision() ? adopted : map().tenants();
  }

  private Roster store(Roster from, int self, int gap, Tenants tenants) {
    ClusterMap map = from.map().withTenants(tenants.leap(NUMBER_GAP));
    Records records =
        Records.founding(
            from.with(map.withDrivers(map.drivers().refoundedOn(self)).withOperations(List.of())),
            gap);
    RecordsMachine.of(file, records).persist();
    return records.roster();
  }
}
