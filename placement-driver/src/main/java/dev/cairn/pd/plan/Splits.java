package dev.cairn.pd.plan;

import static java.util.Objects.requireNonNull;

import dev.cairn.pd.view.GroupView;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Operation;
import java.util.Comparator;
import java.util.List;

/** Halves shards. They are kept few, as each costs threads and makes batches smaller. */
record Splits(Board board) {
  /** Each replica costs several threads. */
  static final int MAX_REPLICAS_PER_NODE = 256;

  /** Enough for the largest and the smallest store to differ by less than a tenth. */
  private static final int MAX_SHARDS_PER_STORE = 3;

  void forSize() {
    long limitBytes = board.map.get(ClusterSetting.SHARD_SIZE);
    for (Piece piece : board.pieces) {
      if (piece.view.bytes() <= limitBytes) {
        continue;
      }
      if (!isDivisible(piece)) {
        board.obstacle(
            piece.view.name()
                + " is past shard-size, but has one slot or is on a node with too many shards");
      } else if (piece.isAtEase()) {
        split(piece, "it is past shard-size");
      }
    }
  }

  /** Every store is to lead a shard. The heaviest is split, even if that means waiting for it. */
  void forLeaders() {
    int missing = board.stores.size() - board.shardCount();
    if (missing <= 0) {
      return;
    }
    List<Piece> heaviestFirst =
        board.pieces.stream()
            .filter(piece -> isDivisible(piece) && piece.view.leader() != 0)
            .sorted(Comparator.<Piece>comparingDouble(piece -> piece.weight).reversed())
            .limit(missing)
            .toList();
    for (Piece piece : heaviestFirst) {
      board.defer();
      if (piece.isAtEase() && piece.weight > heaviestFirst.get(0).weight / 2) {
        split(piece, "there are fewer shards than stores to lead them");
      }
    }
  }

  /** Whether a shard may be split for the sake of balance. */
  boolean isAffordable(Piece piece) {
    return board.shardCount() < MAX_SHARDS_PER_STORE * board.stores.size() && isDivisible(piece);
  }

  void split(Piece piece, String reason) {
    board.start(
        piece,
        new Operation.Split(
            piece.view.members().epoch(), requireNonNull(piece.view.extent()).middleSlot(), 0),
        reason);
  }

  private static boolean isDivisible(Piece piece) {
    GroupView.Extent extent = piece.view.extent();
    return extent != null
        && extent.slots().size() > 1
        && piece.holders.stream().allMatch(site -> site.shards.size() < MAX_REPLICAS_PER_NODE);
  }
}
