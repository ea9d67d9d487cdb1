package dev.cairn.consensus.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.alipay.sofa.jraft.util.ThreadPoolsFactory;
import dev.cairn.consensus.ReplicaLag;
import dev.cairn.consensus.ReplicaReport;
import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.log.Tenancy;
import dev.cairn.consensus.peer.Transport;
import dev.cairn.consensus.snapshot.Exports;
import dev.cairn.consensus.snapshot.Throttle;
import dev.cairn.consensus.time.Clocks;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Loop;
import dev.cairn.protocol.net.Services;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The Raft replicas of one node. Thread-safe. */
public final class Replicas implements AutoCloseable {
  /**
   * What the replicas share.
   *
   * @param loop the event loop that carries Raft's messages
   * @param leaseReads whether a lease may stand in for a quorum round
   * @param logBytes how much a group logs before its state is made durable and its log is cut
   * @param onFatal told when a replica cannot go on safely, so that the node stops
   */
  public record Parts(
      String clusterId,
      int self,
      SharedLog log,
      Transport transport,
      Loop loop,
      Clocks clocks,
      boolean leaseReads,
      long logBytes,
      Throttle throttle,
      Consumer<Throwable> onFatal) {}

  /** JRaft cannot forget a pool, so one is shared by the whole JVM. */
  private static final RaftPool POOL = new RaftPool();

  private static final long HAND_OVER_MILLIS = 1_000;
  private static final long POLL_MILLIS = 10;

  private final Parts parts;
  private final Exports exports;
  private final DiskTurns disk;
  private final Map<Integer, Replica<?, ?>> replicas = new ConcurrentHashMap<>();

  public Replicas(Parts parts, Services services) {
    this.parts = parts;
    this.disk = new DiskTurns(parts.loop().errands());
    this.exports = new Exports(services, POOL);
    services.register(Envelope.APPEND, envelope -> inbound(envelope).append(envelope));
    services.register(Envelope.VOTE, envelope -> inbound(envelope).vote(envelope));
    services.register(Envelope.TIMEOUT_NOW, envelope -> inbound(envelope).timeoutNow(envelope));
    services.register(Envelope.INSTALL, envelope -> inbound(envelope).install(envelope));
  }

  /**
   * Starts the replica that the state's members give this node. One that has not run before gets a
   * new log, which begins where its state is, once that is durable. Blocks.
   */
  public <C, R> Replica<C, R> start(int group, StateMachine<C, R> machine) {
    Members members = machine.members();
    ReplicaId id = members.on(parts.self()).orElseThrow();
    Tenancy tenancy = tenancy(group);
    if (!tenancy.belongsTo(id.number())) {
      machine.persist();
      tenancy.grantTo(
          id.number(),
          machine.appliedIndex(),
          members.voters().stream().map(voter -> Names.peer(voter).toString()).toList());
    }
    usePool(Names.group(parts.clusterId(), group));
    Replica<C, R> replica = new Replica<>(group, id, machine, parts, exports, disk, POOL);
    replicas.put(group, replica);
    return replica;
  }

  /** Stops a group's replica, if it runs, and gives its log. Blocks. */
  public Tenancy stop(int group) {
    Replica<?, ?> replica;
    synchronized (this) {
      replica = replicas.remove(group); // JRaft throws if a stopped one is asked how it is.
    }
    if (replica != null) {
      replica.stop();
    }
    return tenancy(group);
  }

  public int self() {
    return parts.self();
  }

  private Tenancy tenancy(int group) {
    return new Tenancy(parts.log(), group);
  }

  /**
   * Takes the next step of each move and transfer that falls to this node, and says if a move is
   * on.
   */
  public synchronized boolean tend(ClusterMap map) {
    boolean changing = false;
    for (Map.Entry<Integer, Replica<?, ?>> replica : replicas.entrySet()) {
      changing |= replica.getValue().tend(map.operation(replica.getKey()));
    }
    return changing;
  }

  private static void usePool(String groupName) {
    try {
      ThreadPoolsFactory.registerThreadPool(groupName, POOL);
    } catch (IllegalArgumentException alreadyRegistered) {
      // By another node of this JVM, or by this one before a restart.
    }
  }

  private Optional<Replica<?, ?>> get(int group) {
    return Optional.ofNullable(replicas.get(group));
  }

  /** The node that each local replica takes for its leader, by group, where it knows one. */
  public Map<Integer, Integer> leaderHints() {
    Map<Integer, Integer> hints = new HashMap<>();
    replicas.forEach((group, replica) -> hints.put(group, replica.leaderHint()));
    hints.values().removeIf(node -> node == 0);
    return hints;
  }

  /** May wait for JRaft's locks, so not for an event loop. */
  public synchronized List<ReplicaReport> reports() {
    return replicas.values().stream().map(Replica::report).toList();
  }

  /** As {@link #reports}. */
  public synchronized List<ReplicaLag> lags() {
    return replicas.values().stream().map(Replica::lag).toList();
  }

  /** Hands every leadership to another replica, and waits a little for them to take over. */
  public void handOver() {
    List<Replica<?, ?>> leaving =
        replicas.values().stream()
            .filter(replica ->
                replica.isLeader() && replica.leadership.otherVoters().findAny().isPresent())
            .toList();
    for (long waited = 0;
        waited < HAND_OVER_MILLIS
            && leaving.stream()
                .anyMatch(replica -> replica.isLeader() || replica.leaderHint() == 0);
        waited += POLL_MILLIS) {
      leaving.forEach(replica -> replica.leadership.transferTo(_ -> true));
      LockSupport.parkNanos(MILLISECONDS.toNanos(POLL_MILLIS));
    }
  }

  private Inbound inbound(Envelope envelope) {
    return get(envelope.group())
        .orElseThrow(() ->
            new CallException(
                Fault.UNAVAILABLE, "group " + envelope.group() + " has no replica here"))
        .inbound;
  }

  @Override
  public void close() {
    List.copyOf(replicas.keySet()).forEach(this::stop);
  }
}
