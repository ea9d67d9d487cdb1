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
 */
final class LeaderBalance {
  /** How a search came to a store: by a shard that {@code from} leads. */
  private record Hop(Site from, Piece piece) {}

  private final Board board;
  private final Map<Site, List<Piece>> led = new HashMap<>();

  /** Stores from which no transfer leads anywhere. */
  private final Set<Site> exhausted = new HashSet<>();

  LeaderBalance(Board board) {
    this.board = board;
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

  private boolean passOneOn(Site source) {
    Map<Site, Hop> reached = new HashMap<>();
    for (Queue<Site> queue = new ArrayDeque<>(List.of(source)); !queue.isEmpty(); ) {
      Site from = queue.remove();
      for (Piece piece : ledBy(from)) {
        for (Site to : piece.holders) {
          if (mayLead(to, piece)
              && !to.equals(source)
              && !exhausted.contains(to)
              && reached.putIfAbsent(to, new Hop(from, piece)) == null) {
            if (count(source) - count(to) >= 2) {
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
    return led.computeIfAbsent(site, any -> new ArrayList<>());
  }

  private int count(Site site) {
    return ledBy(site).size();
  }
}
