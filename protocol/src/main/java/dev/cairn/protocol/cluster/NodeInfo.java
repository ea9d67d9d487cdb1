package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Address;
import io.protostuff.Tag;
import java.util.Set;

/** A member of the cluster. Its id is for life, while its address may change. */
public record NodeInfo(
    @Tag(1) int id,
    @Tag(2) Address address,
    @Tag(3) String zone,
    @Tag(4) Set<Role> roles,
    @Tag(5) State state) {

  /** What a node may be given to do. */
  public enum Role {
    STORE,
    PD
  }

  /** What the operator wants of a node. */
  public enum State {
    ACTIVE,
    /** Its replicas are moved away, and it is given none. */
    DRAINING,
    /** Out for good. It stays on the map to be told so, and so that its id is not used again. */
    REMOVED
  }

  public NodeInfo at(Address newAddress) {
    return new NodeInfo(id, newAddress, zone, roles, state);
  }

  public NodeInfo in(State newState) {
    return new NodeInfo(id, address, zone, roles, newState);
  }
}
