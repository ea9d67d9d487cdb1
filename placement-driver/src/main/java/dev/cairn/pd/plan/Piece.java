package dev.cairn.pd.plan;

import dev.cairn.pd.view.GroupView;
import dev.cairn.protocol.cluster.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group during one round of planning, as it will be once its operation has ended. */
final class Piece {
  final GroupView view;
  final List<Site> holders = new ArrayList<>();
  final double weight;
  final boolean pinned;
  Operation.@Nullable Action action;

  Piece(GroupView view, double weight, boolean pinned) {
    this.view = view;
    this.weight = weight;
    this.pinned = pinned;
  }

  boolean isShard() {
    return view.extent() != null;
  }

  boolean isIdle() {
    return view.idle() && action == null;
  }

  /** Whether it may be disturbed for no more than balance. */
  boolean isAtEase() {
    return isIdle() && !pinned && view.lagging().isEmpty();
  }

  /** How many of its replicas, apart from that on {@code except}, are in a site's zone. */
  int crowding(Site site, @Nullable Site except) {
    int count = 0;
    for (Site holder : holders) {
      count += !holder.equals(except) && holder.info.zone().equals(site.info.zone()) ? 1 : 0;
    }
    return count;
  }

  /** Whether a site could be given a replica, now or once it is free. */
  boolean fits(Site site) {
    return site.serves(view.role())
        && !holders.contains(site)
        && (!isShard() || site.roomBytes >= view.bytes());
  }
}
