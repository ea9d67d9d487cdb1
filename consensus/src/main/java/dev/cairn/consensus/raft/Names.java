package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.util.Endpoint;
import dev.cairn.protocol.cluster.ReplicaId;

/** JRaft's names for groups and peers. A peer's "address" is its node id, so it can move. */
final class Names {
  private Names() {}

  /** JRaft keeps groups in JVM-wide tables, so the name tells clusters apart. */
  static String group(String clusterId, int group) {
    return "g" + group + "-" + Integer.toHexString(clusterId.hashCode());
  }

  static PeerId peer(ReplicaId replica) {
    return new PeerId("node", replica.node(), replica.number());
  }

  /**
   * What a leader calls a replica that does not vote yet. Under its own name, JRaft would go on
   * ignoring its acknowledgements once it votes, and after a restart never run its election timer.
   */
  static PeerId learner(ReplicaId replica) {
    return new PeerId("learner", replica.node(), replica.number());
  }

  static ReplicaId replica(PeerId peer) {
    return new ReplicaId(node(peer.getEndpoint()), peer.getIdx());
  }

  static int node(Endpoint endpoint) {
    return endpoint.getPort();
  }
}
