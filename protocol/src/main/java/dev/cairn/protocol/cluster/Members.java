package dev.cairn.protocol.cluster;

import io.protostuff.Tag;
import java.util.List;
import java.util.Optional;

/**
 * Who is in a Raft group, as its own log says.
 *
 * @param epoch rises when a change of members begins or ends, and when a shard splits
 * @param voters as they were when the last change ended
 * @param joining the node that is being given a replica, or 0
 * @param leaving the node whose replica is being taken away, or 0
 */
public record Members(
    @Tag(1) int epoch, @Tag(2) List<ReplicaId> voters, @Tag(3) int joining, @Tag(4) int leaving) {
  /** More than a lost majority can have added to the epoch unseen. */
  private static final int RECOVERY_LEAP = 1_000;

  /** A new group. */
  public static Members founding(int epoch, List<Integer> nodes) {
    return new Members(
        epoch, nodes.stream().sorted().map(node -> new ReplicaId(node, epoch)).toList(), 0, 0);
  }

  /** The voters' nodes. */
  public List<Integer> nodes() {
    return voters.stream().map(ReplicaId::node).toList();
  }

  public boolean isChanging() {
    return joining != 0 || leaving != 0;
  }

  /** The replica on a node, be it a voter or joining. */
  public Optional<ReplicaId> on(int node) {
    for (ReplicaId voter : voters) {
      if (voter.node() == node) {
        return Optional.of(voter);
      }
    }
    return node == joining && node != 0
        ? Optional.of(new ReplicaId(node, epoch))
        : Optional.empty();
  }

  /**
   * Whether these members prove that the node's replica, which knows {@code its}, is out for good.
   */
  public boolean expels(int node, Members its) {
    return epoch >= its.epoch && (on(node).isEmpty() || !on(node).equals(its.on(node)));
  }

  public Members begin(int joiningNode, int leavingNode) {
    return new Members(epoch + 1, voters, joiningNode, leavingNode);
  }

  public Members settle(List<ReplicaId> newVoters) {
    return new Members(epoch + 1, newVoters, 0, 0);
  }

  /** These members after a logged proposal, which counts only if it was made from them. */
  public Members after(Members proposed) {
    return proposed.epoch == epoch + 1 ? proposed : this;
  }

  /** The new group that one survivor founds in place of this one. */
  public Members refoundedOn(int node) {
    return founding(epoch + RECOVERY_LEAP, List.of(node));
  }
}
