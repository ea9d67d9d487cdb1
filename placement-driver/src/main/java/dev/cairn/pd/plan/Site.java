package dev.cairn.pd.plan;

import dev.cairn.pd.view.ClusterView;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.StoreReport;
import java.util.ArrayList;
import java.util.List;

/** A node during one round of planning, as it will be once all that is under way has ended. */
final class Site {
  final NodeInfo info;
  final List<Piece> shards = new ArrayList<>();
  final boolean up;

  /** Whether it is not expected back, or is down and has nothing that is worth waiting for. */
  final boolean lost;

  /** Whether a move to it may start. */
  final boolean ready;

  /** Whether its free space is about to change, as deleted replicas are still on its disk. */
  final boolean discarding;

  long roomBytes;

  /** The weight of its shards, and what that should be. */
  double load;

  double share;

  /** A node receives one snapshot at a time, and sends one. */
  boolean receiving;

  boolean sending;

  Site(NodeInfo info, ClusterView view, Planner.Memory memory, boolean holdsAny) {
    this.info = info;
    this.up = view.isUp(info.id());
    this.lost = view.isLost(info) || (!up && !holdsAny);
    this.ready = up && !memory.shunned().contains(info.id());
    this.discarding = view.store(info.id()).filter(store -> store.discarding() > 0).isPresent();
    this.roomBytes = view.store(info.id()).map(StoreReport::roomBytes).orElse(Long.MAX_VALUE / 2);
  }

  int id() {
    return info.id();
  }

  /** Whether it is to hold replicas of that kind. A short absence changes nothing here. */
  boolean serves(NodeInfo.Role role) {
    return !lost && info.state() == NodeInfo.State.ACTIVE && info.roles().contains(role);
  }

  double surplus() {
    return load - share;
  }

  @Override
  public String toString() {
    return "node " + id();
  }
}
