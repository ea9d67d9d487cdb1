package dev.cairn.pd.driver;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toMap;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.consensus.disk.DurableFile;
import dev.cairn.consensus.raft.Replica;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.Clocks;
import dev.cairn.pd.plan.ClusterView;
import dev.cairn.pd.plan.LeaderBalance;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** This node's member of the placement driver's group. Only the leader answers. Thread-safe. */
public final class Driver {
  /** Logs a change, and gives the records after it. */
  public static final Method<Change, Records> CHANGE = Method.of(71, Change.class, Records.class);

  /** The map with every change acknowledged so far. */
  public static final Method<Method.None, ClusterMap> CURRENT =
      Method.of(72, Method.None.class, ClusterMap.class);

  /** A node counts as up for this long after a heartbeat. */
  private static final long FRESH_MILLIS = 3 * Heartbeat.INTERVAL_MILLIS;

  /** Long enough for orders to be fetched, carried out and reported before the next are made. */
  private static final long PLAN_INTERVAL_MILLIS = 4 * Heartbeat.INTERVAL_MILLIS;

  private record Heard(long atMillis, List<ReplicaReport> replicas) {}

  private final RecordsMachine machine;
  private final Replica<Change, Records> replica;
  private final Clocks clocks;
  private final Map<Integer, Heard> heard = new HashMap<>();
  private final List<LeaderBalance.Transfer> ordered = new ArrayList<>();
  private long nextPlanMillis;

  /** Stores the records that a new group starts from. */
  public static void create(Path file, Roster roster) {
    new DurableFile<>(file, Records.TYPE).write(Records.founding(roster));
  }

  public Driver(Path file, Replicas replicas, Clocks clocks) {
    this.machine = new RecordsMachine(new DurableFile<>(file, Records.TYPE));
    this.replica = replicas.start(ClusterView.DRIVER_GROUP, map().drivers(), machine);
    this.clocks = clocks;
    this.nextPlanMillis = clocks.monotonicMillis();
  }

  public void serve(Services services) {
    services.register(CHANGE, replica::propose);
    services.register(
        CURRENT,
        none ->
            replica
                .confirmLeadership()
                .thenApply(
                    confirmed -> {
                      requireLeader(confirmed);
                      return map();
                    }));
    services.register(Heartbeat.METHOD, this::hear);
  }

  private CompletableFuture<Heartbeat.Orders> hear(Heartbeat beat) {
    requireLeader(replica.isLeader());
    boolean moved =
        map().node(beat.node()).filter(node -> !node.address().equals(beat.address())).isPresent();
    return moved
        ? replica
            .propose(new Change.Relocate(beat.node(), beat.address()))
            .thenApply(done -> orders(beat))
        : completedFuture(orders(beat));
  }

  private synchronized Heartbeat.Orders orders(Heartbeat beat) {
    long now = clocks.monotonicMillis();
    heard.put(beat.node(), new Heard(now, beat.replicas()));
    heard.values().removeIf(last -> now - last.atMillis > FRESH_MILLIS);
    ClusterMap map = map();
    var view =
        new ClusterView(
            map,
            heard.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, last -> last.getValue().replicas)));
    if (now - nextPlanMillis >= 0) {
      ordered.clear();
      ordered.addAll(LeaderBalance.plan(view.shards()));
      nextPlanMillis = ordered.isEmpty() ? now : now + PLAN_INTERVAL_MILLIS;
    }
    List<LeaderBalance.Transfer> own =
        ordered.stream().filter(transfer -> transfer.from() == beat.node()).toList();
    ordered.removeAll(own);
    return new Heartbeat.Orders(
        beat.mapVersion() < map.version() ? map : null, view.leaders(), own);
  }

  private ClusterMap map() {
    return machine.records().roster().map();
  }

  private static void requireLeader(boolean leads) {
    if (!leads) {
      throw new CallException(Fault.UNAVAILABLE, "the node does not lead the placement driver");
    }
  }
}
