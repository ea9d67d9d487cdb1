package dev.cairn.pd.plan;

import static java.util.Comparator.comparingInt;

import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * Spreads the shards' leaders evenly. A store passes one on to a store that leads at least two
 * fewer, through others if they share no shard. That makes the spread strictly more even, so it
 * comes to an end, and only where no better spread exists.
 *
 * <p>Load comes before numbers: a store that serves far more than the others passes a busy shard
 * on, and is not given one back.
 */
final class LeaderBalance {
  /** Operations a second below which no store is hot. */
  private static final double MIN_HOT_LOAD = 5_000;

  /**
   * Times the mean load: from where a store is hot, and how far evening the numbers may take one.
   */
  private static final double HOT = 1.5;

  private static final double WARM = 1.3;

  /** The part of a store's load that a transfer must be worth. */
  private static final double MIN_GAIN = 0.15;

  /** How a search came to a store: by a shard that {@code from} leads. */
  private record Hop(Site from, Piece piece) {}

  private final Board board;
  private final Map<Site, List<Piece>> led = new HashMap<>();

  /** Stores from which no transfer leads anywhere. */
  private final Set<Site> exhausted = new HashSet<>();

  private final double meanLoad;

  LeaderBalance(Board board) {
    this.board = board;
    this.meanLoad =
        (double) board.pieces.stream().mapToLong(piece -> piece.view.load()).sum()
            / (double) Math.max(1, board.stores.stream().filter(site -> site.up).count());
    for (Piece piece : board.pieces) {
      Site leader =
          board.site(
              piece.action instanceof Operation.Transfer transfer
                  ? transfer.to()
                  : piece.view.leader());
      if (piece.isShard() && leader != null) {
        ledBy(leader).add(piece);
      }
    }
  }

  void plan() {
    board.stores.stream()
        .filter(site -> load(site) >= Math.max(MIN_HOT_LOAD, HOT * meanLoad))
        .toList()
        .forEach(this::cool);
    List<Site> busiestFirst =
        board.stores.stream()
            .filter(site -> site.up)
            .sorted(comparingInt(site -> -count(site)))
            .toList();
    int fewest = busiestFirst.stream().mapToInt(this::count).min().orElse(0);
    long turns = board.map.get(ClusterSetting.MAX_MOVES);
    for (Site site : busiestFirst) {
      while (turns > 0 && count(site) - fewest >= 2 && passOneOn(site)) {
        turns--;
      }
    }
  }

  /** Makes the one transfer that leaves the busier of the two stores with least. */
  private void cool(Site hot) {
    double lowest = (1 - MIN_GAIN) * load(hot);
    Map.Entry<Site, Hop> best = null;
    for (Piece piece : ledBy(hot)) {
      for (Site to : piece.holders) {
        double peak =
            Math.max(load(hot) - (double) piece.view.load(), load(to) + (double) piece.view.load());
        if (peak < lowest && mayLead(to, piece)) {
          lowest = peak;
          best = Map.entry(to, new Hop(hot, piece));
        }
      }
    }
    if (best != null) {
      transferAlong(
          Map.ofEntries(best),
          best.getKey(),
          "%s serves %.0f operations a second and %s serves %.0f"
              .formatted(hot, load(hot), best.getKey(), load(best.getKey())));
    }
  }

  private boolean wouldWarm(Site site, long moreLoad) {
    return (double) moreLoad > MIN_GAIN * meanLoad
        && load(site) + (double) moreLoad > Math.max(MIN_HOT_LOAD / HOT, meanLoad) * WARM;
  }

  private double load(Site site) {
    return (double) ledBy(site).stream().mapToLong(piece -> piece.view.load()).sum();
  }

  private boolean passOneOn(Site source) {
    Map<Site, Hop> reached = new HashMap<>();
    for (Queue<Site> queue = new ArrayDeque<>(List.of(source)); !queue.isEmpty(); ) {
      Site from = queue.remove();
      Hop arrival = reached.get(from);
      for (Piece piece : ledBy(from)) {
        for (Site to : piece.holders) {
          if (mayLead(to, piece)
              && !(arrival != null
                  && wouldWarm(from, arrival.piece.view.load() - piece.view.load()))
              && !to.equals(source)
              && !exhausted.contains(to)
              && reached.putIfAbsent(to, new Hop(from, piece)) == null) {
            if (count(source) - count(to) >= 2 && !wouldWarm(to, piece.view.load())) {
              transferAlong(
                  reached,
                  to,
                  "%s leads %d shards and %s leads %d"
                      .formatted(source, count(source), to, count(to)));
              return true;
            }
            queue.add(to);
          }
        }
      }
    }
    exhausted.addAll(reached.keySet());
    return false;
  }

  private void transferAlong(Map<Site, Hop> reached, Site end, String reason) {
    Site to = end;
    for (Hop hop = reached.get(to); hop != null; hop = reached.get(to)) {
      board.start(hop.piece, new Operation.Transfer(hop.piece.view.term(), to.id()), reason);
      ledBy(hop.from).remove(hop.piece);
      ledBy(to).add(hop.piece);
      to = hop.from;
    }
  }

  private static boolean mayLead(Site site, Piece piece) {
    return piece.isIdle()
        && !piece.pinned
        && site.ready
        && site.serves(NodeInfo.Role.STORE)
        && !piece.view.lagging().contains(site.id());
  }

  private List<Piece> ledBy(Site site) {
    return led.computeIfAbsent(site, _ -> new ArrayList<>());
  }

  private int count(Site site) {
    return ledBy(site).size();
  }
}
