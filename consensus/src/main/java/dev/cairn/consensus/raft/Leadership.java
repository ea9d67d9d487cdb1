package dev.cairn.consensus.raft;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Message;
import dev.cairn.consensus.log.Tenancy;
import dev.cairn.consensus.log.Votes;
import dev.cairn.protocol.cluster.ReplicaId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether a replica leads, how it proves that, and how it stops. Thread-safe. */
final class Leadership {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  /** Writes wait while a successor catches up, so it must be within so many entries. */
  private static final int MAX_SUCCESSOR_LAG = 64;

  private final NodeImpl node;
  private final Votes votes;
  private final Outbound outbound;
  private final boolean leaseReads;
  private final Executor pool;
  private final QuorumReads quorumReads;

  /** How many spells of {@link #unsettledDuring} have begun, and how many are under way. */
  private final AtomicLong upheavals = new AtomicLong();

  private final AtomicInteger unsettled = new AtomicInteger();
  private volatile long servingTerm = -1;

  Leadership(NodeImpl node, Votes votes, Outbound outbound, boolean leaseReads, Executor pool) {
    this.node = node;
    this.votes = votes;
    this.outbound = outbound;
    this.leaseReads = leaseReads;
    this.pool = pool;
    this.quorumReads = new QuorumReads(node, pool, () -> unsettled.get() > 0, upheavals::get);
  }

  /** JRaft's callbacks come late, so its state and its stored term decide, read in that order. */
  boolean isHeld() {
    return node.isLeader(false) && servingTerm == votes.getTerm();
  }

  /** The last term in which the replica led. */
  long term() {
    return servingTerm;
  }

  boolean holdsLease() {
    return leaseReads && unsettled.get() == 0 && outbound.lease().holds(servingTerm) && isHeld();
  }

  CompletableFuture<Boolean> confirm() {
    if (holdsLease()) {
      return completedFuture(true);
    }
    return isHeld() ? quorumReads.confirm() : completedFuture(false);
  }

  /**
   * Has reads confirmed through the log while {@code work} changes the voters or gives state away.
   * Neither a lease nor a round of heartbeats counts the right replicas then.
   */
  <T> CompletableFuture<T> unsettledDuring(Supplier<CompletableFuture<T>> work) {
    unsettled.incrementAndGet();
    upheavals.incrementAndGet();
    outbound.rests().among(Set.of());
    return work.get()
        .whenCompleteAsync(
            (_, _) -> {
              var _ = quorumReads.confirm(); // Its entry tells the followers what is committed.
              countVoters(servingTerm);
              unsettled.decrementAndGet();
            },
            pool);
  }

  /** Follows the term's first entry, and comes again in the same term after a failed transfer. */
  void onStart(long term) {
    if (!voters().contains(self())) {
      return; // It was elected amid its own removal, and steps down once that is committed.
    }
    if (countVoters(term)) {
      servingTerm = term;
      LOG.info("Leading group {} in term {}", outbound.group(), term);
    } else {
      // The lease is lost for this term. JRaft steps down on any request from a later one.
      pool.execute(() -> timeOutNow(term + 1));
    }
  }

  /** Starts a new group's first election at once. No lease can stand in the way of that one. */
  void campaignFirst() {
    outbound.gate().invite(Tenancy.FIRST_TERM);
    timeOutNow(Tenancy.FIRST_TERM);
  }

  /** Starts a transfer to the most advanced of the voters on those nodes, if one is fit for it. */
  boolean transferTo(IntPredicate nodes) {
    Followers followers = outbound.followers();
    return isHeld()
        && otherVoters()
            .filter(voter -> nodes.test(voter.node()) && keepsUp(voter))
            .max(comparingLong(voter -> followers.reach(voter.node())))
            .filter(voter -> node.transferLeadershipTo(Names.peer(voter)).isOk())
            .isPresent();
  }

  /** Whether a replica is this one, or answers and is close behind it. */
  boolean keepsUp(ReplicaId replica) {
    return replica.equals(self())
        || outbound.followers().reach(replica.node())
            >= Math.max(1, node.getLastLogIndex() - MAX_SUCCESSOR_LAG);
  }

  /** By the last configuration in the log. */
  List<ReplicaId> voters() {
    return node.getCurrentConf().listPeers().stream()
        .map(Names::replica)
        .sorted(comparingInt(ReplicaId::node))
        .toList();
  }

  ReplicaId self() {
    return Names.replica(node.getServerId());
  }

  Stream<ReplicaId> otherVoters() {
    return voters().stream().filter(voter -> !voter.equals(self()));
  }

  /** Says false if the term's lease was given up. */
  private synchronized boolean countVoters(long term) {
    Set<Integer> others = otherVoters().map(ReplicaId::node).collect(toSet());
    outbound.rests().among(others);
    return outbound.lease().begin(term, others);
  }

  private void timeOutNow(long term) {
    node.handleTimeoutNowRequest(
        TimeoutNowRequest.newBuilder()
            .setGroupId(node.getGroupId())
            .setServerId("")
            .setPeerId("")
            .setTerm(term)
            .build(),
        new RpcRequestClosure(null) {
          @Override
          public void sendResponse(Message ignored) {}
        });
  }
}
