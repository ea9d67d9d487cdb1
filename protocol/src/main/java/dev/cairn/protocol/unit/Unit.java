package dev.cairn.protocol.unit;

import static java.util.stream.Collectors.joining;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.net.Address;
import io.protostuff.Tag;
import java.util.List;

/**
 * A cluster that has a copy of a linked namespace.
 *
 * @param namespace the id that the namespace has there
 * @param revision rises with every change to this entry
 */
public record Unit(
    @Tag(1) String clusterId,
    @Tag(2) int namespace,
    @Tag(3) List<Address> addresses,
    @Tag(4) long revision,
    @Tag(5) boolean left) {
  /** More than a unit can have changed its own entry unseen. */
  private static final long LEAVING_LEAP = 1 << 20;

  private static final int MAX_ADDRESSES = 5;

  /** A cluster as its map describes it. */
  public static Unit of(ClusterMap map, int namespace, long revision) {
    return new Unit(
        map.clusterId(),
        namespace,
        map.presentNodes().stream().limit(MAX_ADDRESSES).map(NodeInfo::address).toList(),
        revision,
        false);
  }

  public Unit leaving() {
    return new Unit(clusterId, namespace, addresses, revision + LEAVING_LEAP, true);
  }

  /** Its addresses as users write them. */
  public String where() {
    return addresses.stream().map(Address::toString).collect(joining(","));
  }

  Unit orLater(Unit other) {
    return other.revision > revision
            || (other.revision == revision && other.clusterId.compareTo(clusterId) > 0)
        ? other
        : this;
  }
}
