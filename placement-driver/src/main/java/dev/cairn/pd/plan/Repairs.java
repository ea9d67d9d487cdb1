package dev.cairn.pd.plan;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.cairn.protocol.cluster.NodeInfo;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives every group its number of replicas, on nodes that are to stay, in as many zones as can be.
 */
record Repairs(Board board) {

  /** The groups with the fewest copies left go first. */
  void restoreCopies() {
    board.pieces.stream()
        .filter(piece ->
            piece.holders.size() != wanted(piece)
                || piece.holders.stream().anyMatch(site -> site.lost))
        .sorted(comparingLong(piece -> piece.holders.stream().filter(site -> site.up).count()))
        .forEach(this::restore);
  }

  void drain() {
    for (Piece piece : board.pieces) {
      Site from = first(piece, site -> site.info.state() == NodeInfo.State.DRAINING);
      if (from != null && mayAct(piece)) {
        Site to = bestTarget(piece, from);
        if (to == null) {
          board.obstacle(from + " cannot be drained: no other node can take " + piece.view.name());
        } else if (!splitToFit(piece, to)) {
          move(piece, from, to, from + " is being drained");
        }
      }
    }
  }

  void spreadOverZones() {
    Map<String, List<Site>> zones =
        board.sites().stream()
            .filter(site -> !site.lost)
            .collect(groupingBy(site -> site.info.zone()));
    for (Piece piece : board.pieces) {
      Optional<Site> from = piece.holders.stream().max(mostDispensable(piece));
      int crowding = from.map(site -> piece.crowding(site, site)).orElse(0);
      if (crowding > 0
          && !piece.pinned
          && piece.view.lagging().isEmpty()
          && zones.values().stream()
              .anyMatch(zone ->
                  piece.crowding(zone.get(0), from.get()) < crowding
                      && zone.stream().anyMatch(piece::fits))
          && mayAct(piece)) {
        move(
            piece,
            from.get(),
            requireNonNull(bestTarget(piece, from.get())),
            "it has " + (crowding + 1) + " replicas in one zone");
      }
    }
  }

  private void restore(Piece piece) {
    String count = "it has " + piece.holders.size() + " of " + wanted(piece) + " replicas";
    Site lost = first(piece, site -> site.lost);
    if (piece.holders.size() > wanted(piece)) {
      if (mayAct(piece)) {
        board.move(piece, Collections.max(piece.holders, mostDispensable(piece)), null, count);
      }
      return;
    }
    // Asked first, so that a cluster which is simply small does not seem to be waiting.
    if (board.sites().stream().noneMatch(piece::fits)) {
      if (lost != null && lost.info.state() == NodeInfo.State.REMOVED && mayAct(piece)) {
        board.move(piece, lost, null, lost + " was removed");
      } else {
        board.obstacle(
            piece.view.name() + " needs a further replica, and no node can take one: add a node");
      }
    } else if (mayAct(piece)) {
      move(
          piece,
          lost,
          requireNonNull(bestTarget(piece, lost)),
          lost == null ? count : lost + " is gone");
    }
  }

  private boolean mayAct(Piece piece) {
    if (piece.view.leader() == 0) {
      board.obstacle(
          piece.view.name()
              + " has no leader; if most of its replicas are gone for good, recover it");
    } else if (board.canSend(piece)) {
      return true;
    } else {
      board.defer();
    }
    return false;
  }

  /**
   * Waits for the best node rather than take the next best, which would mean a second move later.
   */
  private void move(Piece piece, @Nullable Site from, Site to, String reason) {
    if (board.canMove(piece, to)) {
      board.move(piece, from, to, reason);
      return;
    }
    if (!to.up) {
      board.obstacle(piece.view.name() + " waits for " + to + ", which is down");
    }
    board.defer();
    if (to.ready) {
      board.engageLeader(piece);
    }
  }

  /** A split copies nothing, whereas overfilling a node means moving data twice. */
  private boolean splitToFit(Piece piece, Site to) {
    double slack = Board.TOLERANCE * to.share;
    Splits splits = new Splits(board);
    if (board.balancing
        && piece.weight > slack
        && to.surplus() + piece.weight > slack
        && piece.isAtEase()
        && splits.isAffordable(piece)) {
      splits.split(piece, "no node has room for all of it within its share");
      board.defer();
      return true;
    }
    return false;
  }

  private @Nullable Site bestTarget(Piece piece, @Nullable Site from) {
    Comparator<Site> better =
        Comparator.<Site>comparingInt(site -> piece.crowding(site, from))
            .thenComparing(site -> !site.ready)
            .thenComparingDouble(Site::surplus);
    return board.sites().stream().filter(piece::fits).min(better).orElse(null);
  }

  private static Comparator<Site> mostDispensable(Piece piece) {
    return Comparator.<Site, Boolean>comparing(site -> site.lost)
        .thenComparing(site -> site.info.state() == NodeInfo.State.DRAINING)
        .thenComparing(site -> piece.view.lagging().contains(site.id()))
        .thenComparingInt(site -> piece.crowding(site, site))
        .thenComparingDouble(Site::surplus);
  }

  private long wanted(Piece piece) {
    return board.map.get(piece.view.count());
  }

  private static @Nullable Site first(Piece piece, Predicate<Site> test) {
    for (Site site : piece.holders) {
      if (test.test(site)) {
        return site;
      }
    }
    return null;
  }
}
