package dev.cairn.cli.node;

import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.log.SharedLog;
import dev.cairn.pd.formation.Identity;
import dev.cairn.pd.member.KnownMap;
import dev.cairn.pd.plan.Roster;
import dev.cairn.pd.records.Records;
import dev.cairn.pd.records.RecordsMachine;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.store.Store;
import java.nio.file.Path;
import java.util.List;

/** Where a data directory keeps what. */
record NodeFiles(Path root) {
  Path log() {
    return root.resolve("log");
  }

  Path store() {
    return root.resolve("store");
  }

  Path driver() {
    return root.resolve("DRIVER");
  }

  Path map() {
    return root.resolve("MAP");
  }

  /** Lays out an empty node's storage. Only the founding map hands out replicas with no copying. */
  void create(Roster roster, int self) {
    ClusterMap map = roster.map();
    boolean founding = map.version() == ClusterMap.FIRST_VERSION;
    new SharedLog(log(), true, _ -> {}).close();
    Store.create(
        store(),
        map.shards().stream().filter(shard -> founding && shard.nodes().contains(self)).toList());
    if (founding && map.drivers().nodes().contains(self)) {
      RecordsMachine.of(driver(), Records.founding(roster, 0)).persist();
    }
  }

  /** The other nodes that a damaged one last knew of, as far as it can still tell. */
  List<Address> formerPeers(Identity damaged) {
    ClusterMap last = damaged.firstMap();
    try {
      last = KnownMap.read(map(), last);
    } catch (DiskException damagedToo) {
      // The map that it joined with, and --join, will have to do.
    }
    return last.presentNodes().stream()
        .filter(node -> node.id() != damaged.nodeId())
        .map(NodeInfo::address)
        .toList();
  }
}
