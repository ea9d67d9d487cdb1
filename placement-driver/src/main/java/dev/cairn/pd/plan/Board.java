package dev.cairn.pd.plan;

import dev.cairn.pd.view.ClusterView;
import dev.cairn.pd.view.GroupView;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ReplicaId;
import dev.cairn.protocol.key.Slots;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cluster during one round of planning. What is planned counts at once, as what runs does. */
final class Board {
  /** How far from its share a move may leave a node. */
  static final double TOLERANCE = 0.10;

  /** Until the shards hold this much, their slots make up the difference in weight. */
  private static final long LITTLE_BYTES = 2L << 30;

  private static final int MAX_OBSTACLES = 20;

  final ClusterMap map;
  final boolean balancing;
  final List<Piece> pieces = new ArrayList<>();

  /** The nodes that are to hold shards. */
  final List<Site> stores;

  private final Map<Integer, Site> sites = new LinkedHashMap<>();
  private final List<Operation> planned = new ArrayList<>();
  private final Set<String> obstacles = new LinkedHashSet<>();
  private int moves;
  private int shards;
  private boolean waiting;

  Board(ClusterView view, Planner.Memory memory, boolean balancing) {
    this.map = view.map();
    this.balancing = balancing;
    this.shards = map.shards().size();
    BitSet holders = new BitSet();
    view.groups()
        .forEach(group -> group.members().voters().forEach(voter -> holders.set(voter.node())));
    map.nodes()
        .forEach(
            node -> sites.put(node.id(), new Site(node, view, memory, holders.get(node.id()))));
    this.stores = sites.values().stream().filter(site -> site.serves(NodeInfo.Role.STORE)).toList();
    double slotWeight =
        Math.max(0, LITTLE_BYTES - view.groups().stream().mapToLong(GroupView::bytes).sum())
            / (double) Slots.COUNT;
    for (GroupView group : view.groups()) {
      GroupView.Extent extent = group.extent();
      Piece piece =
          new Piece(
              group,
              extent == null ? 0 : extent.bytes() + slotWeight * extent.slots().size(),
              memory.pinned().contains(group.id()));
      pieces.add(piece);
      for (ReplicaId voter : group.members().voters()) {
        place(
            piece,
            sites.computeIfAbsent(voter.node(), id -> new Site(stranger(id), view, memory, true)));
      }
    }
    Shares.assign(
        stores,
        pieces.stream().mapToDouble(piece -> piece.weight).sum(),
        (int) map.get(ClusterSetting.REPLICAS));
    for (Piece piece : pieces) {
      Operation running = piece.view.operation();
      if (running != null && !running.cancelled()) {
        count(piece, running.action());
      }
    }
  }

  Collection<Site> sites() {
    return sites.values();
  }

  @Nullable Site site(int id) {
    return sites.get(id);
  }

  /** The number of shards, with those that are being split off. */
  int shardCount() {
    return shards;
  }

  /** Whether a group's leader, and the cluster, can take on a further move. */
  boolean canSend(Piece piece) {
    Site leader = site(piece.view.leader());
    return piece.isIdle()
        && leader != null
        && (!piece.isShard() || (!leader.sending && hasRoomForMoves()));
  }

  boolean hasRoomForMoves() {
    return moves < map.get(ClusterSetting.MAX_MOVES);
  }

  boolean canMove(Piece piece, Site to) {
    return canSend(piece) && to.ready && !(piece.isShard() && to.receiving);
  }

  void move(Piece piece, @Nullable Site from, @Nullable Site to, String reason) {
    start(
        piece,
        new Operation.Move(
            piece.view.members().epoch(), from == null ? 0 : from.id(), to == null ? 0 : to.id()),
        reason);
  }

  void start(Piece piece, Operation.Action action, String reason) {
    planned.add(Operation.of(piece.view.id(), action, reason));
    count(piece, action);
  }

  /** Notes that something is wanted which a later round can start. */
  void defer() {
    waiting = true;
  }

  /** Keeps a shard's leader for sending it, now or as soon as its target is free. */
  void engageLeader(Piece piece) {
    Site leader = site(piece.view.leader());
    if (leader != null && piece.isShard()) {
      leader.sending = true;
    }
  }

  boolean isWaiting() {
    return waiting;
  }

  void obstacle(String why) {
    if (obstacles.size() < MAX_OBSTACLES) {
      obstacles.add(why);
    }
  }

  Planner.Plan plan() {
    return new Planner.Plan(planned, waiting, List.copyOf(obstacles));
  }

  private void count(Piece piece, Operation.Action action) {
    piece.action = action;
    if (action instanceof Operation.Split split && split.epoch() == piece.view.members().epoch()) {
      shards++;
    } else if (action instanceof Operation.Move move) {
      Site from = site(move.from());
      if (from != null && piece.holders.remove(from) && from.shards.remove(piece)) {
        from.load -= piece.weight;
      }
      Site to = site(move.to());
      if (to != null && !piece.holders.contains(to)) {
        place(piece, to);
        occupy(piece, to);
      }
    }
  }

  private void occupy(Piece piece, Site to) {
    if (piece.isShard()) {
      moves++;
      to.receiving = true;
      to.roomBytes -= piece.view.bytes();
      engageLeader(piece);
    }
  }

  /** A node that a recovered placement driver has never heard of is as good as removed. */
  private NodeInfo stranger(int id) {
    return new NodeInfo(
        id, map.nodes().get(0).address(), "", Set.of(), NodeInfo.State.REMOVED, true);
  }

  private static void place(Piece piece, Site site) {
    piece.holders.add(site);
    if (piece.isShard()) {
      site.shards.add(piece);
      site.load += piece.weight;
    }
  }
}
