package dev.cairn.pd.member;

import dev.cairn.consensus.disk.DurableFile;
import dev.cairn.consensus.peer.Peers;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.wire.MessageType;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** This node's copy of the cluster's map, on disk so that it serves with no placement driver. */
public final class KnownMap {
  private final DurableFile<ClusterMap> file;
  private final Peers peers;
  private volatile ClusterMap map;

  /** The copy in {@code path}, or else the map that the node joined with. */
  public KnownMap(Path path, ClusterMap first, Peers peers, Address advertised) {
    this.file = fileAt(path);
    this.peers = peers;
    this.map = read(path, first);
    map.nodes().forEach(this::locate);
    peers.locate(peers.self(), advertised);
  }

  /** The newer of the copy in {@code path} and the map that the node joined with. */
  public static ClusterMap read(Path path, ClusterMap first) {
    return fileAt(path).read().filter(stored -> stored.version() > first.version()).orElse(first);
  }

  public ClusterMap get() {
    return map;
  }

  /** Whether the map says that this node is out for good. */
  public boolean saysRemoved() {
    return map.node(peers.self())
        .filter(node -> node.state() == NodeInfo.State.REMOVED)
        .isPresent();
  }

  /** A map with the addresses that the nodes themselves last gave. */
  ClusterMap located(ClusterMap told) {
    Map<Integer, Address> addresses = peers.addresses();
    return told.withNodes(
        told.nodes().stream()
            .map(node -> node.at(addresses.getOrDefault(node.id(), node.address())))
            .toList());
  }

  /** Takes a newer map, but never an earlier epoch of a shard. Blocks, on one thread at a time. */
  void learn(ClusterMap told) {
    if (told.version() > map.version()) {
      ClusterMap next = told.withNewsOf(map.shards());
      file.write(next);
      Set<NodeInfo> known = Set.copyOf(map.nodes());
      next.nodes().stream().filter(node -> !known.contains(node)).forEach(this::locate);
      map = next;
    }
  }

  private void locate(NodeInfo node) {
    if (node.id() == peers.self()) {
      return;
    } else if (node.state() == NodeInfo.State.REMOVED) {
      peers.forget(node.id());
    } else {
      peers.locate(node.id(), node.address());
    }
  }

  private static DurableFile<ClusterMap> fileAt(Path path) {
    return new DurableFile<>(path, MessageType.of(ClusterMap.class));
  }
}
