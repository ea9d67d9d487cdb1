package dev.cairn.pd.steer;

import dev.cairn.pd.plan.Planner;
import dev.cairn.pd.plan.Rulings;
import dev.cairn.pd.records.Change;
import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.NodeReport;
import dev.cairn.pd.view.Stage;
import dev.cairn.protocol.cluster.Allotment;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.Outlook;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One leader's steering: it hears the nodes, follows the operations, and asks the planner for more.
 * It has no clock or thread of its own, and a new leader starts afresh from the map.
 */
public final class Pilot {
  /** A node counts as up for this long after a heartbeat. */
  private static final long FRESH_MILLIS = 1_500;

  /** How long a new leader waits to hear of every node before it judges any. */
  private static final long WARM_UP_MILLIS = 3_000;

  /**
   * Nodes that have just restarted are slow, and each transfer or split would be a further outage.
   */
  private static final long REST_MILLIS = 5_000;

  private record Heard(long atMillis, NodeReport report) {}

  private final Map<Integer, Heard> heard = new HashMap<>();

  /** When each node was last heard, or else first missed. */
  private final Map<Integer, Long> silentSince = new HashMap<>();

  private final Supervision supervision = new Supervision();
  private final long startMillis;
  private final boolean isSuccessor;
  private long restUntilMillis;
  private Map<Integer, Integer> leaders = Map.of();
  private @Nullable Allotments allotments;

  /** A successor that takes over while a shard has no leader lets balancing rest for a while. */
  public Pilot(long nowMillis, boolean isSuccessor) {
    this.isSuccessor = isSuccessor;
    this.restUntilMillis = nowMillis;
    this.startMillis = nowMillis;
  }

  public void hear(int node, NodeReport report, long nowMillis) {
    heard.put(node, new Heard(nowMillis, report));
    silentSince.put(node, nowMillis);
  }

  /** Node ids by shard id, as of the last round. */
  public Map<Integer, Integer> leaders() {
    return leaders;
  }

  /**
   * A node's part of the namespaces' limits, as of the last round. Null until all nodes are known.
   */
  public @Nullable Allotment allotment(int node, StoreReport store) {
    return allotments == null ? null : allotments.forNode(node, store);
  }

  /** One round: the entries to log, in order. */
  public List<Change> steer(ClusterMap logged, long nowMillis) {
    List<Change> changes = new ArrayList<>();
    ClusterView view = view(logged, nowMillis);
    leaders = view.leaders();

    Set<ShardInfo> known = new HashSet<>(logged.shards());
    List<ShardInfo> news =
        view.map().shards().stream().filter(shard -> !known.contains(shard)).toList();
    if (!news.isEmpty()) {
      changes.add(new Change.Observe(news));
    }
    if (!isWarm(view, nowMillis)) {
      return changes;
    }
    allotments = Allotments.of(view);
    if (isSuccessor
        && nowMillis - startMillis < REST_MILLIS
        && leaders.size() < view.map().shards().size()) {
      restUntilMillis = nowMillis + REST_MILLIS;
    }
    for (NodeInfo node : logged.presentNodes()) {
      if (!node.givenUp()
          && !view.isUp(node.id())
          && silence(node.id(), nowMillis) >= logged.get(ClusterSetting.REPAIR_AFTER)) {
        changes.add(new Change.GiveUp(node.id()));
      } else if (isReplaced(node, view)) {
        changes.add(new Change.SetState(node.id(), NodeInfo.State.REMOVED));
      }
    }
    // Groups whose operation ends now still count as busy, which lets their reports catch up.
    List<Operation> operations =
        supervision.review(view, node -> silence(node, nowMillis), nowMillis);
    boolean balancing = isBalancing(logged) && !isResting(nowMillis);
    operations.addAll(Planner.plan(view, supervision.memory(nowMillis), balancing).operations());
    if (!operations.equals(logged.operations())) {
      changes.add(new Change.Assign(operations));
    }
    return changes;
  }

  public Outlook outlook(ClusterMap logged, long nowMillis) {
    ClusterView view = warmView(logged, nowMillis);
    Planner.Plan plan = Planner.plan(view, supervision.memory(nowMillis), true);
    List<String> obstacles = new ArrayList<>(plan.obstacles());
    for (NodeInfo node : logged.presentNodes()) {
      long leftMillis = logged.get(ClusterSetting.REPAIR_AFTER) - silence(node.id(), nowMillis);
      if (!view.isUp(node.id()) && !node.givenUp() && leftMillis > 0) {
        obstacles.add(
            "node %d is down; what it holds is rebuilt in %d s unless it is back"
                .formatted(node.id(), (leftMillis + 999) / 1_000));
      }
    }
    if (isBalancing(logged)
        && isResting(nowMillis)
        && plan.operations().size()
            > Planner.plan(view, supervision.memory(nowMillis), false).operations().size()) {
      obstacles.add("balancing rests for a few seconds after an outage");
    }
    if (plan.waiting() && plan.operations().isEmpty() && logged.operations().isEmpty()) {
      obstacles.add(
          "the next step waits for a node that is down or behind, or for a pause after a failed or manual move");
    }
    return new Outlook(
        !isBalancing(logged),
        logged.operations().stream().map(operation -> Stage.describe(operation, view)).toList(),
        plan.operations().stream().map(operation -> Stage.describe(operation, view, "")).toList(),
        obstacles);
  }

  /** The entries that carry out an operator's directive. */
  public List<Change> obey(Directive directive, ClusterMap logged, long nowMillis)
      throws Rulings.Objection {
    if (directive instanceof Directive.Configure configure) {
      return List.of(new Change.Configure(configure.setting(), configure.value()));
    }
    ClusterView view = warmView(logged, nowMillis);
    Optional<Operation> operation = new Rulings(view).accept(directive);
    if (directive instanceof Directive.SetState set) {
      return List.of(new Change.SetState(set.node(), set.state()));
    } else if (directive instanceof Directive.Upgrade upgrade) {
      return List.of(
          new Change.Raise(
              upgrade.level(), view.map().presentNodes().stream().map(NodeInfo::id).toList()));
    } else if (operation.isEmpty()) {
      return List.of();
    }
    int group = operation.get().group();
    supervision.pin(group, nowMillis);
    return List.of(
        new Change.Observe(view.map().shards()),
        new Change.Assign(
            Stream.concat(
                    logged.operations().stream().filter(other -> other.group() != group),
                    operation.stream())
                .toList()));
  }

  private ClusterView warmView(ClusterMap logged, long nowMillis) {
    ClusterView view = view(logged, nowMillis);
    // One that has only just joined is not down.
    if (!isWarm(view, nowMillis)
        || logged.presentNodes().stream()
            .anyMatch(
                node -> !view.isUp(node.id()) && silence(node.id(), nowMillis) < FRESH_MILLIS)) {
      throw new CallException(Fault.BUSY, "the placement driver has yet to hear from every node");
    }
    return view;
  }

  private ClusterView view(ClusterMap logged, long nowMillis) {
    heard.values().removeIf(last -> nowMillis - last.atMillis > FRESH_MILLIS);
    Map<Integer, NodeReport> reports = new HashMap<>();
    heard.forEach((node, last) -> reports.put(node, last.report));
    return ClusterView.withNews(logged, reports);
  }

  private boolean isWarm(ClusterView view, long nowMillis) {
    return nowMillis - startMillis >= WARM_UP_MILLIS
        || view.map().presentNodes().stream().allMatch(node -> view.isUp(node.id()));
  }

  private boolean isResting(long nowMillis) {
    return nowMillis < restUntilMillis;
  }

  private long silence(int node, long nowMillis) {
    return nowMillis - silentSince.computeIfAbsent(node, _ -> nowMillis);
  }

  /** Whether a lost node holds nothing any more, and a later one is up at its address. */
  private static boolean isReplaced(NodeInfo node, ClusterView view) {
    return view.isLost(node)
        && view.map().nodes().stream()
            .anyMatch(other ->
                other.id() > node.id()
                    && other.address().equals(node.address())
                    && view.isUp(other.id()))
        && view.groups().stream().allMatch(group -> group.members().on(node.id()).isEmpty());
  }

  private static boolean isBalancing(ClusterMap map) {
    return map.get(ClusterSetting.BALANCE) != 0;
  }
}
