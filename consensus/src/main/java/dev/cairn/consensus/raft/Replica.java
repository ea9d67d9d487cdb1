package dev.cairn.consensus.raft;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.LeaderChangeContext;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.error.RaftError;
import dev.cairn.consensus.ReplicaLag;
import dev.cairn.consensus.ReplicaReport;
import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.lease.Lease;
import dev.cairn.consensus.lease.VoteGate;
import dev.cairn.consensus.log.Tenancy;
import dev.cairn.consensus.log.Votes;
import dev.cairn.consensus.snapshot.Exports;
import dev.cairn.consensus.snapshot.Snapshots;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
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
  final Leadership leadership;
  private final int group;
  private final Replicas.Parts parts;
  private final StateMachine<C, R> machine;
  private final NodeImpl node;
  private final Votes votes;
  private final Progress progress;
  private final Mover mover;
  private final AtomicInteger proposals = new AtomicInteger();
  private volatile long progressMillis;
  private volatile int followed;

  Replica(
      int group,
      ReplicaId id,
      StateMachine<C, R> machine,
      Replicas.Parts parts,
      Exports exports,
      DiskTurns disk,
      Executor pool) {
    this.group = group;
    this.parts = parts;
    this.machine = machine;
    this.votes = parts.log().votes(group);
    this.progress = new Progress(parts.clocks());
    var snapshots =
        new Snapshots(
            id.node(), group, machine, parts.log(), exports, parts.transport(), parts.throttle());
    var gate = new VoteGate(parts.clocks());
    var followers = new Followers(parts.clocks());
    var outbound =
        new Outbound(
            group,
            parts.transport(),
            parts.loop(),
            new Lease(parts.clocks()),
            gate,
            followers,
            new Rests(parts.loop()));
    this.node = new NodeImpl(Names.group(parts.clusterId(), group), Names.peer(id));
    this.leadership = new Leadership(node, votes, outbound, parts.leaseReads(), pool);
    this.mover =
        new Mover(
            group,
            node,
            leadership,
            followers,
            machine::members,
            members -> propose(machine.enrol(members)));
    var entries = parts.log().entries(group, disk::runNext);
    this.inbound =
        new Inbound(
            node,
            gate,
            progress,
            new Backlog(),
            new Vigil(node, parts.loop(), pool),
            new Elector(node, entries, new Tenancy(parts.log(), group)),
            pool);
    NodeManager.getInstance().addAddress(node.getServerId().getEndpoint());
    if (!node.init(
        new GroupOptions(
            new Callbacks(snapshots, followers, pool),
            outbound,
            entries,
            votes,
            snapshots,
            () -> RaftQueue.install(node, parts.loop(), disk, parts.onFatal())))) {
      throw new DiskException(
          "the log of group " + group + " is damaged: it does not meet its snapshot");
    }
  }

  /** Whether this replica leads, as far as it knows, and has applied all earlier terms. */
  public boolean isLeader() {
    return leadership.isHeld();
  }

  /** The last term in which it led. */
  public long ledTerm() {
    return leadership.term();
  }

  /** Completes with true once the state machine has every write acknowledged before this call. */
  public CompletableFuture<Boolean> confirmLeadership() {
    return leadership.confirm();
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
    if (proposals.get() == 0) { // Before it counts, or a report in between would find a stall.
      progressMillis = parts.clocks().monotonicMillis();
    }
    int ahead = proposals.getAndIncrement();
    var proposal = new Proposal<C, R>(command, new CompletableFuture<>());
    if (ahead < MAX_PROPOSALS) {
      submit(new Task(data, proposal, leadership.term()));
    } else {
      proposal.run(new Status(RaftError.EBUSY, "group %d is busy", group));
    }
    return proposal
        .result()
        .whenComplete((_, _) -> {
          progressMillis = parts.clocks().monotonicMillis();
          proposals.decrementAndGet();
        });
  }

  /**
   * As {@link #propose}, for a command that gives part of the state to a new group. That group may
   * take writes before the command is applied here, so until then no read relies on the lease.
   */
  public CompletableFuture<R> proposeDivision(C command) {
    return leadership.unsettledDuring(() -> propose(command));
  }

  /** Has the replica of a group that was founded just now stand for election at once. */
  public void campaignFirst() {
    leadership.campaignFirst();
  }

  private void submit(Task task) {
    try {
      node.apply(task);
    } catch (IllegalStateException stopping) {
      LOG.debug("Group {} has stopped, and has failed the proposal itself", group);
    }
  }

  /**
   * Does its part, if it leads, of the group's move or transfer. Says whether members are changing.
   */
  boolean tend(Optional<Operation> operation) {
    Operation.Action action = operation.map(Operation::action).orElse(null);
    if (action instanceof Operation.Transfer transfer && transfer.term() == leadership.term()) {
      leadership.transferTo(other -> other == transfer.to());
    }
    mover.tend(
        action instanceof Operation.Move move ? move : null,
        operation.filter(Operation::cancelled).isPresent());
    return machine.members().isChanging();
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
    return new ReplicaReport(
        group,
        leadership.self(),
        machine.members().epoch(),
        votes.getTerm(),
        leading,
        caughtUp,
        Math.max(node.getLastLogIndex(), machine.appliedIndex()));
  }

  ReplicaLag lag() {
    long committed = node.getLastCommittedIndex();
    return new ReplicaLag(
        group,
        Math.max(0, progress.committedIndex() - node.getLastLogIndex()),
        Math.max(0, committed - node.getLastAppliedLogIndex()));
  }

  void stop() {
    node.shutdown();
    try {
      node.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Callbacks extends Applier<C, R> {
    Callbacks(Snapshots snapshots, Followers followers, Executor pool) {
      super(machine, snapshots, followers, node, pool, parts);
    }

    @Override
    public void onLeaderStart(long term) {
      leadership.onStart(term);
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
