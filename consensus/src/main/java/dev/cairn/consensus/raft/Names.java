package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.util.Endpoint;
import dev.cairn.protocol.cluster.ReplicaId;

/** JRaft's names for groups and peers. A peer's "address" is its node id, so it can move. */
final class Names {
  private static final String HOST = "node";

  private Names() {}

  /** JRaft keeps groups in JVM-wide tables, so the name tells clusters apart. */
  static String group(String clusterId, int group) {
    return "g" + group + "-" + Integer.toHexString(clusterId.hashCode());
  }

  static PeerId peer(ReplicaId replica) {
    return new PeerId(HOST, replica.node(), replica.number());
  }

  static int node(Endpoint endpoint) {
    return endpoint.getPort();
  }
}
