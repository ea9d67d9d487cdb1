package dev.cairn.pd.steer;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.pd.plan.Candidate;
import dev.cairn.pd.plan.FirstPlacement;
import dev.cairn.pd.plan.Planner;
import dev.cairn.pd.plan.Rulings;
import dev.cairn.pd.records.Change;
import dev.cairn.pd.records.Records;
import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.NodeReport;
import dev.cairn.pd.view.Summary;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.Outlook;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.StoreReport;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.net.Address;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The real pilot, planner and records, steering modelled nodes and groups in simulated time. It
 * checks the rules on replicas and zones whenever a move begins or ends.
 */
final class Simulation {
  static final long TICK_MILLIS = 500;
  private static final long ROOM_BYTES = 1L << 50;

  /** A group as its own log has it. */
  private static final class Group {
    ShardInfo info;
    int leader;
    long term = 1;
    int ticksToCopy;

    Group(ShardInfo info, int leader) {
      this.info = info;
      this.leader = leader;
    }
  }

  final Set<Integer> down = new HashSet<>();

  /** The size of each disk that is not endless. */
  final Map<Integer, Long> diskBytes = new HashMap<>();

  /** Operations a second, by shard. */
  final Map<Integer, Long> loads = new HashMap<>();

  final List<Operation> started = new ArrayList<>();
  final LongSummaryStatistics roundNanos = new LongSummaryStatistics();

  /** How often a step fails, and how far reported sizes stray. */
  double failureRate;

  double noise;
  long movedBytes;

  private final Map<Integer, Group> groups = new TreeMap<>();
  private final Random random;
  private final long[] bytesBefore = new long[Slots.COUNT + 1];
  private Records records;
  private Pilot pilot = new Pilot(0, false);
  private long nowMillis;

  /** Founds a cluster of one node for each zone given, whose slots hold so many bytes. */
  Simulation(long seed, List<String> zones, IntToLongFunction slotBytes) {
    random = new Random(seed);
    IntStream.range(0, Slots.COUNT)
        .forEach(slot -> bytesBefore[slot + 1] = bytesBefore[slot] + slotBytes.applyAsLong(slot));
    records =
        Records.founding(
            FirstPlacement.of(
                "id",
                IntStream.range(0, zones.size())
                    .mapToObj(i -> candidate(i + 1, zones.get(i)))
                    .toList()),
            0);
    Stream.concat(
            Stream.of(new ShardInfo(ClusterMap.DRIVER_GROUP, new SlotRange(0, 0), map().drivers())),
            map().shards().stream())
        .forEach(info -> groups.put(info.id(), new Group(info, pick(info.nodes()))));
  }

  ClusterMap map() {
    return records.map();
  }

  void log(Change change) {
    records = records.after(change, records.appliedIndex() + 1);
  }

  int join(String zone) {
    return joinAt(records.roster().lastNode() + 1, zone);
  }

  /** A new node at the address that node {@code place} was given. */
  int joinAt(int place, String zone) {
    Candidate at = candidate(place, zone);
    log(
        new Change.Admit(
            new Candidate(
                random.nextLong(),
                at.address(),
                zone,
                at.roles(),
                2,
                0,
                Map.of(),
                0,
                Level.LATEST)));
    return records.roster().lastNode();
  }

  void direct(Directive directive) throws Rulings.Objection {
    pilot.obey(directive, map(), nowMillis).forEach(this::log);
  }

  void changeDriverLeader() {
    pilot = new Pilot(nowMillis, true);
  }

  /** As when all nodes have restarted, and one then wins every election. */
  void restartWithLeader(int node) {
    changeDriverLeader();
    groups.values().forEach(group -> group.leader = 0);
    tick();
    groups.values().forEach(group -> lead(group, node));
  }

  Outlook outlook() {
    return pilot.outlook(map(), nowMillis);
  }

  ClusterStatus status() {
    ClusterView view = ClusterView.withNews(map(), reports());
    return new Summary(view)
        .status(true, () -> Planner.plan(view, Planner.Memory.NONE, true).isSettled());
  }

  /** Runs until the cluster is balanced, and fails if it takes too long. */
  ClusterStatus settle() {
    for (int ticks = 0; ticks < 1_000; ticks++) {
      tick();
      ClusterStatus status = map().operations().isEmpty() ? status() : null;
      if (status != null && status.balanced()) {
        return status;
      }
    }
    throw new AssertionError("no balance: " + outlook());
  }

  void run(long millis) {
    LongStream.range(0, millis / TICK_MILLIS).forEach(_ -> tick());
  }

  void tick() {
    nowMillis += TICK_MILLIS;
    reports().forEach((node, report) -> pilot.hear(node, report, nowMillis));
    map().nodes().stream()
        .filter(node -> node.givenUp() && !down.contains(node.id()))
        .forEach(node -> log(new Change.Relocate(node.id(), node.address())));
    Set<Operation> before = Set.copyOf(map().operations());
    long startNanos = System.nanoTime();
    List<Change> changes = pilot.steer(map(), nowMillis);
    roundNanos.accept(System.nanoTime() - startNanos);
    changes.forEach(this::log);
    map().operations().stream()
        .filter(operation -> !before.contains(operation))
        .forEach(started::add);
    assertThat(
            map().operations().stream()
                .filter(operation ->
                    operation.group() != 0
                        && !operation.cancelled()
                        && operation.action() instanceof Operation.Move move
                        && move.to() != 0)
                .count())
        .isLessThanOrEqualTo(map().get(ClusterSetting.MAX_MOVES));
    groups.values().forEach(this::elect);
    map().operations().forEach(operation -> act(groups.get(operation.group()), operation));
  }

  private void elect(Group group) {
    List<Integer> live = group.info.nodes().stream().filter(node -> !down.contains(node)).toList();
    if (2 * live.size() <= group.info.nodes().size()) {
      group.leader = 0;
    } else if (!live.contains(group.leader)) {
      lead(group, pick(live));
    }
  }

  private void act(Group group, Operation operation) {
    Members members = group.info.members();
    boolean fails = random.nextDouble() < failureRate;
    if (operation.action() instanceof Operation.Rebuild rebuild) {
      group.info = down.contains(rebuild.node()) ? group.info : group.info.with(rebuild.members());
    } else if (group.leader == 0) {
      return;
    } else if (members.isChanging()) {
      if (operation.cancelled() || fails) {
        group.info = group.info.with(members.settle(members.voters()));
      } else if (!down.contains(members.joining()) && --group.ticksToCopy <= 0) {
        swap(group, members);
      }
    } else if (fails) {
      return;
    } else if (operation.action() instanceof Operation.Move move
        && move.epoch() == members.epoch()) {
      checkRules(members, move, group.info.id());
      group.info = group.info.with(members.begin(move.to(), move.from()));
      group.ticksToCopy = random.nextInt(3);
    } else if (operation.action() instanceof Operation.Split split
        && split.epoch() == members.epoch()) {
      SlotRange slots = group.info.slots();
      Members both = members.settle(members.voters());
      group.info =
          new ShardInfo(group.info.id(), new SlotRange(slots.first(), split.slot() - 1), both);
      assertThat(
              groups.put(
                  split.child(),
                  new Group(
                      new ShardInfo(split.child(), new SlotRange(split.slot(), slots.last()), both),
                      group.leader)))
          .isNull();
    } else if (operation.action() instanceof Operation.Transfer transfer
        && transfer.term() == group.term
        && !down.contains(transfer.to())) {
      assertThat(members.nodes()).contains(transfer.to());
      lead(group, transfer.to());
    }
  }

  private void checkRules(Members members, Operation.Move move, int id) {
    List<Integer> after = new ArrayList<>(members.nodes());
    assertThat(after).doesNotContain(move.to());
    assertThat(move.from() == 0 || after.remove(Integer.valueOf(move.from()))).isTrue();
    if (move.to() == 0) {
      boolean removed = map().node(move.from()).orElseThrow().state() == NodeInfo.State.REMOVED;
      assertThat(
              removed
                  || after.size()
                      >= map().get(id == 0 ? ClusterSetting.PD_REPLICAS : ClusterSetting.REPLICAS))
          .as("a replica to spare")
          .isTrue();
      return;
    }
    after.add(move.to());
    Set<String> zonesLeft =
        map().nodes().stream()
            .filter(node -> node.state() == NodeInfo.State.ACTIVE && !down.contains(node.id()))
            .map(NodeInfo::zone)
            .collect(toSet());
    Set<String> lostZones = zones(members.nodes());
    lostZones.removeAll(zones(after));
    lostZones.retainAll(zonesLeft);
    assertThat(lostZones.isEmpty() || zones(after).size() >= zones(members.nodes()).size())
        .as("zones kept by %s", move)
        .isTrue();
  }

  Set<String> zones(List<Integer> nodes) {
    return nodes.stream()
        .map(node -> map().nodes().get(node - 1).zone())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private void swap(Group group, Members members) {
    List<ReplicaId> voters = new ArrayList<>(members.voters());
    voters.removeIf(voter -> voter.node() == members.leaving());
    members.on(members.joining()).ifPresent(voters::add);
    movedBytes += members.joining() == 0 || group.info.id() == 0 ? 0 : bytes(group.info.slots());
    group.info = group.info.with(members.settle(voters));
  }

  private static void lead(Group group, int node) {
    group.leader = node;
    group.term++;
  }

  private Map<Integer, NodeReport> reports() {
    Group driver = groups.get(ClusterMap.DRIVER_GROUP);
    if (driver.info.epoch() > map().drivers().epoch()) {
      log(new Change.Enrol(driver.info.members()));
    }
    Map<Integer, List<Group>> held = new HashMap<>();
    for (Group group : groups.values()) {
      group
          .info
          .nodes()
          .forEach(node -> held.computeIfAbsent(node, _ -> new ArrayList<>()).add(group));
    }
    return map().nodes().stream()
        .map(NodeInfo::id)
        .filter(node -> !down.contains(node))
        .collect(toMap(node -> node, node -> report(node, held.getOrDefault(node, List.of()))));
  }

  private NodeReport report(int node, List<Group> held) {
    List<ReplicaReport> replicas = new ArrayList<>();
    List<StoreReport.Held> shards = new ArrayList<>();
    long roomBytes = diskBytes.getOrDefault(node, ROOM_BYTES);
    for (Group group : held) {
      ShardInfo info = group.info;
      replicas.add(
          new ReplicaReport(
              info.id(),
              info.members().on(node).orElseThrow(),
              info.epoch(),
              group.term,
              group.leader == node,
              group.leader != 0,
              1));
      if (info.id() != ClusterMap.DRIVER_GROUP) {
        shards.add(
            new StoreReport.Held(
                info,
                (long) ((1 + noise * random.nextDouble()) * (double) bytes(info.slots())),
                middle(info.slots()),
                false,
                Map.of(),
                group.leader == node ? loads.getOrDefault(info.id(), 0L) : 0));
        roomBytes -= bytes(info.slots());
      }
    }
    return new NodeReport(replicas, new StoreReport(shards, roomBytes, 0, Map.of()), Level.LATEST);
  }

  long bytes(SlotRange slots) {
    return bytesBefore[slots.last() + 1] - bytesBefore[slots.first()];
  }

  private int middle(SlotRange slots) {
    int found =
        Arrays.binarySearch(
            bytesBefore,
            slots.first(),
            slots.last() + 1,
            bytesBefore[slots.first()] + bytes(slots) / 2);
    return bytes(slots) == 0
        ? slots.first() + slots.size() / 2
        : Math.min(slots.last(), Math.max(slots.first() + 1, found < 0 ? -found - 1 : found));
  }

  private int pick(List<Integer> nodes) {
    return nodes.get(random.nextInt(nodes.size()));
  }

  private static Candidate candidate(int number, String zone) {
    return new Candidate(
        number,
        new Address("127.0.0.1", number),
        zone,
        Set.of(NodeInfo.Role.values()),
        2,
        0,
        Map.of(),
        0,
        Level.LATEST);
  }
}
