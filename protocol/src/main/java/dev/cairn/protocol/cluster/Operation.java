package dev.cairn.protocol.cluster;

import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;

/**
 * What the placement driver has decided for one group. It stays on the map until it is seen to be
 * done, and the nodes act on it for as long as they find it there. Each action names the epoch or
 * term that it starts from, so it happens at most once, however often or late it is read.
 *
 * @param cancelled whether a move that has begun is to be given up
 */
public record Operation(
    @Tag(1) int group, @Tag(2) Action action, @Tag(3) String reason, @Tag(4) boolean cancelled) {

  /** What is to happen. */
  public sealed interface Action {}

  /** Gives one node a replica and takes another's. Either may be 0. */
  @Variant(1)
  public record Move(@Tag(2) int epoch, @Tag(3) int from, @Tag(4) int to) implements Action {}

  /** Makes the slots from {@code slot} on a new shard, whose id is 0 until this is logged. */
  @Variant(2)
  public record Split(@Tag(2) int epoch, @Tag(3) int slot, @Tag(4) int child) implements Action {}

  /** Has the leader of {@code term} hand over. */
  @Variant(3)
  public record Transfer(@Tag(2) long term, @Tag(3) int to) implements Action {}

  /** Has a node found a new group from whatever it holds of the shard. */
  @Variant(4)
  public record Rebuild(@Tag(2) Members members) implements Action {
    public int node() {
      return members.voters().get(0).node();
    }
  }

  public static Operation of(int group, Action action, String reason) {
    return new Operation(group, action, reason, false);
  }

  public Operation cancel(String why) {
    return new Operation(group, action, why, true);
  }

  /** For instance "move shard 3 from node 1 to node 4". */
  public String describe() {
    String name = ClusterMap.nameOf(group);
    return switch (action) {
      case Move move when move.from == 0 -> "copy " + name + " to node " + move.to;
      case Move move when move.to == 0 -> "drop " + name + " from node " + move.from;
      case Move move -> "move " + name + " from node " + move.from + " to node " + move.to;
      case Split split -> "split " + name + " at slot " + split.slot;
      case Transfer transfer -> "let node " + transfer.to + " lead " + name;
      case Rebuild rebuild -> "rebuild " + name + " on node " + rebuild.node();
    };
  }
}
