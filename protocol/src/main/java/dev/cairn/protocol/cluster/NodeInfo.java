package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Address;
import io.protostuff.Tag;
import java.util.Set;

/**
 * A member of the cluster. Its id is for life, while its address may change.
 *
 * @param givenUp whether it has been down for too long, or an empty node has come in its place, and
 *     it has not been heard of since
 */
public record NodeInfo(
    @Tag(1) int id,
    @Tag(2) Address address,
    @Tag(3) String zone,
    @Tag(4) Set<Role> roles,
    @Tag(5) State state,
    @Tag(6) boolean givenUp) {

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
    return new NodeInfo(id, newAddress, zone, roles, state, givenUp);
  }

  public NodeInfo in(State newState) {
    return new NodeInfo(id, address, zone, roles, newState, givenUp);
  }

  public NodeInfo withGivenUp(boolean changed) {
    return new NodeInfo(id, address, zone, roles, state, changed);
  }
}
