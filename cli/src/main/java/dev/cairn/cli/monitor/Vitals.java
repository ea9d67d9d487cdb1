package dev.cairn.cli.monitor;

import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.peer.Peers;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.net.Services;
import dev.cairn.store.Store;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** The parts of a running node that say how it is. Thread-safe; most calls may block. */
public record Vitals(
    Supplier<ClusterMap> map,
    Services services,
    Peers peers,
    Replicas replicas,
    ClusterClock clock,
    SharedLog log,
    Store store,
    Operations operations,
    Path directory) {
  /**
   * Whether it knows the time, and a leader for each shard that it is a member of. Does not block.
   */
  public boolean isReady() {
    Map<Integer, Integer> leaders = replicas.leaderHints();
    return clock.isAnchored()
        && store.shards().stream()
            .filter(shard -> shard.nodes().contains(peers.self()))
            .allMatch(shard -> leaders.containsKey(shard.id()));
  }
}
