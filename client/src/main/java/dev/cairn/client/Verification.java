package dev.cairn.client;

import dev.cairn.protocol.cluster.Digests;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The digests of one shard's replicas, all taken at one log index.
 *
 * @param shard the shard's id
 * @param index the log index
 * @param digests by node id
 * @param unanswered the nodes whose replica gave no digest in time
 */
public record Verification(
    int shard, long index, Map<Integer, Digests.Digest> digests, List<Integer> unanswered) {
  /** {@return whether the replicas that answered hold exactly the same} */
  public boolean agree() {
    return Set.copyOf(digests.values()).size() <= 1;
  }
}
