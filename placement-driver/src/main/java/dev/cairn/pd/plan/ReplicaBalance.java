package dev.cairn.pd.plan;

import static java.util.Comparator.comparingDouble;

import dev.cairn.protocol.cluster.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Brings each store near its share. A store is left alone until it is further off than a move may
 * leave it, and every move narrows the gap between its two ends, so the planning comes to an end
 * and does not flap. A shard that is too large to move without overshooting is split first.
 */
final class ReplicaBalance {
  private static final double TRIGGER = 0.12;

  /**
   * The part of a share by which a move must narrow a gap, so that noise in sizes moves nothing.
   */
  private static final double MIN_GAIN = 0.02;

  /** Bounds the work for one store in a large cluster. */
  private static final int MAX_PARTNERS = 24;

  private record Option(Piece piece, Site from, Site to) {
    boolean narrowsTheGap() {
      return piece.weight < from.surplus() - to.surplus() - MIN_GAIN * to.share;
    }

    boolean fitsBothEnds() {
      return from.surplus() > 0
          && to.surplus() < 0
          && piece.weight <= from.surplus() + Board.TOLERANCE * from.share
          && piece.weight <= Board.TOLERANCE * to.share - to.surplus();
    }
  }

  private final Board board;
  private final Splits splits;

  ReplicaBalance(Board board) {
    this.board = board;
    this.splits = new Splits(board);
  }

  void plan() {
    List<Site> emptiestFirst =
        board.stores.stream().sorted(comparingDouble(Site::surplus)).toList();
    List<Site> fullestFirst = new ArrayList<>(emptiestFirst);
    Collections.reverse(fullestFirst);
    List<Site> furthestOffFirst =
        board.stores.stream()
            .filter(ReplicaBalance::isOff)
            .sorted(comparingDouble(site -> -Math.abs(site.surplus())))
            .toList();
    for (Site site : furthestOffFirst) {
      if (!isOff(site)) {
        continue;
      }
      if (!board.hasRoomForMoves() || site.receiving || site.discarding) {
        board.defer();
      } else {
        relieve(site, options(site, site.surplus() > 0 ? emptiestFirst : fullestFirst));
      }
    }
  }

  private static boolean isOff(Site site) {
    return Math.abs(site.surplus()) > TRIGGER * site.share;
  }

  private void relieve(Site site, List<Option> options) {
    String reason =
        site.share == 0
            ? site + " is short of disk space"
            : "%s holds %.0f%% of its share".formatted(site, 100 * site.load / site.share);
    List<Option> improving = options.stream().filter(Option::narrowsTheGap).toList();
    if (!take(improving.stream().filter(Option::fitsBothEnds).toList(), reason)
        && !splitOne(options, reason)
        && !take(improving, reason)) {
      board.obstacle(reason + ", and no shard's size, zone and nodes allow a move that helps");
    }
  }

  /** Starts the first of the moves that can start. Says whether there was any, even to wait for. */
  private boolean take(List<Option> options, String reason) {
    options.stream()
        .filter(option -> option.piece.isAtEase() && board.canMove(option.piece, option.to))
        .findFirst()
        .ifPresentOrElse(
            option -> board.move(option.piece, option.from, option.to, reason),
            () -> deferIf(!options.isEmpty()));
    return !options.isEmpty();
  }

  private boolean splitOne(List<Option> options, String reason) {
    List<Piece> tooLarge =
        options.stream()
            .filter(option ->
                option.from.surplus() > 0
                    && option.to.surplus() < 0
                    && option.piece.weight > Board.TOLERANCE * option.from.share / 2)
            .map(Option::piece)
            .toList();
    if (tooLarge.stream().anyMatch(piece -> piece.action instanceof Operation.Split)) {
      board.defer();
      return true;
    }
    Optional<Piece> heaviest =
        tooLarge.stream().filter(splits::isAffordable).max(comparingDouble(piece -> piece.weight));
    heaviest
        .filter(Piece::isAtEase)
        .ifPresent(piece -> splits.split(piece, reason + ", and no shard is small enough to move"));
    deferIf(heaviest.isPresent());
    return heaviest.isPresent();
  }

  private void deferIf(boolean wanted) {
    if (wanted) {
      board.defer();
    }
  }

  /** The moves that keep the rule on zones: by partner, and for each the heaviest shard first. */
  private static List<Option> options(Site site, List<Site> partners) {
    List<Option> options = new ArrayList<>();
    int found = 0;
    for (Site partner : partners) {
      Site from = site.surplus() > 0 ? site : partner;
      Site to = site.surplus() > 0 ? partner : site;
      if (found == MAX_PARTNERS || from.surplus() <= to.surplus()) {
        break;
      }
      int before = options.size();
      for (Piece piece : from.shards) {
        if (piece.crowding(to, from) <= piece.crowding(from, from) && piece.fits(to)) {
          options.add(new Option(piece, from, to));
        }
      }
      options.subList(before, options.size()).sort(comparingDouble(option -> -option.piece.weight));
      found += options.size() > before ? 1 : 0;
    }
    return options;
  }
}
