package dev.cairn.pd.member;

import dev.cairn.consensus.disk.DurableFile;
import dev.cairn.consensus.peer.Peers;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.wire.MessageType;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** This node's copy of the cluster's map, on disk so that it serves with no placement driver. */
public final class KnownMap {
  private final DurableFile<ClusterMap> file;
  private final Peers peers;
  private volatile ClusterMap map;

  /** The copy in {@code path}, or else the map that the node joined with. */
  public KnownMap(Path path, ClusterMap first, Peers peers, Address advertised) {
    this.file = new DurableFile<>(path, MessageType.of(ClusterMap.class));
    this.peers = peers;
    this.map = file.read().orElse(first);
    map.nodes().forEach(node -> peers.locate(node.id(), node.address()));
    peers.locate(peers.self(), advertised);
  }

  public ClusterMap get() {
    return map;
  }

  /** The map with the addresses that the nodes themselves last gave. */
  ClusterMap located() {
    Map<Integer, Address> addresses = peers.addresses();
    ClusterMap known = map;
    return known.withNodes(
        known.nodes().stream()
            .map(node -> node.at(addresses.getOrDefault(node.id(), node.address())))
            .toList());
  }

  /** Takes a newer map. Blocks, on one thread at a time. */
  void learn(ClusterMap told) {
    if (told.version() > map.version()) {
      file.write(told);
      for (NodeInfo node : told.nodes()) {
        if (node.id() != peers.self() && !map.node(node.id()).equals(Optional.of(node))) {
          peers.locate(node.id(), node.address());
        }
      }
      map = told;
    }
  }
}
