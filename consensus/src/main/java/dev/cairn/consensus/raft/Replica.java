package dev.cairn.consensus.raft;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.LeaderChangeContext;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Message;
import dev.cairn.consensus.ReplicaReport;
import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.lease.Lease;
import dev.cairn.consensus.lease.VoteGate;
import dev.cairn.consensus.log.Votes;
import dev.cairn.consensus.snapshot.Exports;
import dev.cairn.consensus.snapshot.Snapshots;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's member of one Raft group. Thread-safe. Futures complete on Raft's threads, where
 * nothing may block.
 */
public final class Replica<C, R> {
  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

  /** Far below the size of JRaft's rings, which deadlock with its lock when full. */
  private static final int MAX_PROPOSALS = 64;

  private static final long STALLED_MILLIS = 10_000;

  final Inbound inbound;
  private final int group;
  private final Replicas.Parts parts;
  private final StateMachine<C, R> machine;
  private final NodeImpl node;
  private final Votes votes;
  private final Lease lease;
  private final Progress progress;
  private final QuorumReads quorumReads;
  private final AtomicInteger proposals = new AtomicInteger();
  private volatile long progressMillis;
  private volatile long servingTerm = -1;
  private volatile int followed;

  Replica(
      int group,
      ReplicaId id,
      List<ReplicaId> members,
      StateMachine<C, R> machine,
      Replicas.Parts parts,
      Exports exports,
      Executor pool) {
    this.group = group;
    this.parts = parts;
    this.machine = machine;
    this.votes = parts.log().votes(group);
    this.lease = new Lease(parts.clocks());
    this.progress = new Progress(parts.clocks());
    var snapshots =
        new Snapshots(id.node(), group, machine, parts.log(), exports, parts.transport());
    var gate = new VoteGate(parts.clocks());
    var followers = new Followers(parts.clocks());
    this.node = new NodeImpl(Names.group(parts.clusterId(), group), Names.peer(id));
    this.quorumReads = new QuorumReads(node, pool);
    this.inbound = new Inbound(node, gate, progress, new Backlog(), pool);
    var outbound =
        new Outbound(
            group,
            parts.transport(),
            parts.loop(),
            lease,
            gate,
            followers,
            new Rests(members.size(), parts.loop()));
    NodeManager.getInstance().addAddress(node.getServerId().getEndpoint());
    if (!node.init(
        new GroupOptions(
            members,
            new Callbacks(snapshots, followers, pool),
            outbound,
            parts.log().entries(group),
            votes,
            snapshots))) {
      throw new DiskException(
          "the log of group " + group + " is damaged: it does not meet its snapshot");
    }
  }

  /**
   * Whether this replica leads, as far as it knows, and has applied all earlier terms. JRaft's
   * callbacks come late, so its state and its stored term decide, read in that order.
   */
  public boolean isLeader() {
    return node.isLeader(false) && servingTerm == votes.getTerm();
  }

  /** Whether the state machine can be read right now. Takes no lock. */
  public boolean holdsLease() {
    return parts.leaseReads() && lease.holds(servingTerm) && isLeader();
  }

  /** Completes with true once the state machine has every write acknowledged before this call. */
  public CompletableFuture<Boolean> confirmLeadership() {
    if (holdsLease()) {
      return completedFuture(true);
    }
    return isLeader() ? quorumReads.confirm() : completedFuture(false);
  }

  /** The node that probably leads, or 0. */
  public int leaderHint() {
    return isLeader() ? parts.self() : followed;
  }

  /** Logs a command, and gives its result once it is applied here, or a {@link CallException}. */
  public CompletableFuture<R> propose(C command) {
    if (!isLeader()) {
      return failedFuture(
          new CallException(
              Fault.UNAVAILABLE, "node " + parts.self() + " does not lead group " + group));
    }
    ByteBuffer data = ByteBuffer.wrap(machine.commandType().encode(command));
    int ahead = proposals.getAndIncrement();
    if (ahead == 0) {
      progressMillis = parts.clocks().monotonicMillis();
    }
    var proposal = new Proposal<C, R>(command, new CompletableFuture<>());
    if (ahead < MAX_PROPOSALS) {
      submit(new Task(data, proposal, servingTerm));
    } else {
      proposal.run(new Status(RaftError.EBUSY, "group %d is busy", group));
    }
    return proposal
        .result()
        .whenComplete(
            (result, error) -> {
              progressMillis = parts.clocks().monotonicMillis();
              proposals.decrementAndGet();
            });
  }

  private void submit(Task task) {
    try {
      node.apply(task);
    } catch (IllegalStateException stopping) {
      LOG.debug("Group {} has stopped, and has failed the proposal itself", group);
    }
  }

  /** Starts to hand leadership to the replica on a node, or with 0 to the most advanced one. */
  public boolean transferTo(int targetNode) {
    Optional<PeerId> target =
        targetNode == 0
            ? Optional.of(PeerId.ANY_PEER)
            : otherVoters().filter(peer -> Names.node(peer.getEndpoint()) == targetNode).findAny();
    return isLeader() && target.isPresent() && node.transferLeadershipTo(target.get()).isOk();
  }

  /** Also raises the alarm over a stalled commit, which healthy heartbeats would hide. */
  ReplicaReport report() {
    boolean leading = isLeader();
    boolean stalled =
        proposals.get() > 0 && parts.clocks().monotonicMillis() - progressMillis > STALLED_MILLIS;
    if (stalled) {
      LOG.error("Group {} has applied none of its waiting writes for {} ms", group, STALLED_MILLIS);
      progressMillis = parts.clocks().monotonicMillis();
    }
    boolean caughtUp = leading || progress.isCaughtUp(node.getLastAppliedLogIndex());
    return new ReplicaReport(group, votes.getTerm(), leaderHint(), leading, caughtUp);
  }

  void stop() {
    node.shutdown();
    try {
      node.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Stream<PeerId> otherVoters() {
    return node.getCurrentConf().listPeers().stream()
        .filter(peer -> !peer.equals(node.getServerId()));
  }

  private final class Callbacks extends Applier<C, R> {
    private final Executor pool;

    Callbacks(Snapshots snapshots, Followers followers, Executor pool) {
      super(machine, snapshots, followers, node, pool, parts);
      this.pool = pool;
    }

    /** Follows the term's first entry, and comes again in the same term after a failed transfer. */
    @Override
    public void onLeaderStart(long term) {
      Set<Integer> voters =
          otherVoters().map(peer -> Names.node(peer.getEndpoint())).collect(Collectors.toSet());
      if (lease.begin(term, voters)) {
        servingTerm = term;
        LOG.info("Leading group {} in term {}", group, term);
      } else {
        // The lease is lost for this term. JRaft steps down on any request from a later one.
        TimeoutNowRequest later =
            TimeoutNowRequest.newBuilder()
                .setGroupId(node.getGroupId())
                .setServerId("")
                .setPeerId("")
                .setTerm(term + 1)
                .build();
        pool.execute(
            () ->
                node.handleTimeoutNowRequest(
                    later,
                    new RpcRequestClosure(null) {
                      @Override
                      public void sendResponse(Message ignored) {}
                    }));
      }
    }

    @Override
    public void onStartFollowing(LeaderChangeContext change) {
      followed = Names.node(change.getLeaderId().getEndpoint());
    }

    @Override
    public void onStopFollowing(LeaderChangeContext change) {
      followed = 0;
    }
  }
}
