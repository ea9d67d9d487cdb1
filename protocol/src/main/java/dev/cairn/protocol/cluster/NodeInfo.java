package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Address;
import io.protostuff.Tag;
import java.util.Set;

/** A member of the cluster. Its id is for life, while its address may change. */
public record NodeInfo(
    @Tag(1) int id, @Tag(2) Address address, @Tag(3) String zone, @Tag(4) Set<Role> roles) {
  /** What a node may be given to do. */
  public enum Role {
    STORE,
    PD
  }

  public NodeInfo at(Address newAddress) {
    return new NodeInfo(id, newAddress, zone, roles);
  }
}
