package dev.cairn.pd.member;

import dev.cairn.protocol.cluster.Allotment;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.StoreReport;
import java.util.List;

/** What the rest of a node is to its dealings with the placement driver. */
public interface Host {
  /** The shards as the replicas here know them. Must not block. */
  List<ShardInfo> shards();

  /** The highest feature level that the node supports. */
  int level();

  /** May block. */
  StoreReport report();

  /** Starts to bring the replicas in line with a map that is on disk. */
  void follow(ClusterMap map);

  /** Takes the node's part of the namespaces' limits. */
  void allot(Allotment allotment);

  /** The node is out of the cluster for good. */
  void onRemoved();

  /** The node cannot go on safely. */
  void onFatal(Throwable cause);
}
