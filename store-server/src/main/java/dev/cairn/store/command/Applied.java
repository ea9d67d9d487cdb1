package dev.cairn.store.command;

import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a log entry led to.
 *
 * @param replies one for each batch in the entry
 * @param child the shard that it split off, if it did
 */
public record Applied(ShardState state, List<Reply> replies, @Nullable ShardState child) {

  /** Applies the entry at {@code index} to {@code engine}. */
  public static Applied of(Step step, long index, ShardState before, Engine engine) {
    ShardInfo info = before.info();
    if (step instanceof Step.Enrol enrol) {
      return new Applied(
          before.as(info.with(info.members().after(enrol.members())), index), List.of(), null);
    } else if (step instanceof Step.Split split) {
      return split(split.order(), before.at(index));
    }
    Keyspace keys = new Keyspace(engine, before, step.timeMillis());
    Retries retries = new Retries(engine, info.id(), keys.timeMillis());
    List<Reply> replies = new ArrayList<>();
    if (step instanceof Step.Batches entry) {
      for (Writes batch : entry.batches()) {
        replies.add(
            before.owns(batch.commands())
                ? retries.applyOnce(
                    batch,
                    write ->
                        entry.noRoom() && !(write instanceof Write.Delete)
                            ? new Result.NoRoom()
                            : Commands.apply(write, keys))
                : new Reply.Moved());
      }
    } else if (step instanceof Step.Sweep sweep) {
      sweep.keys().forEach(name -> keys.cell(name.namespace(), name.key()).reclaim());
      sweep.clients().forEach(retries::reclaim);
    }
    return new Applied(keys.stateAt(index), replies, null);
  }

  /** Both halves keep the replicas, the time and the sequence of versions. */
  private static Applied split(Operation.Split order, ShardState state) {
    ShardInfo whole = state.info();
    SlotRange slots = whole.slots();
    if (order.epoch() != whole.epoch()
        || whole.members().isChanging()
        || order.slot() <= slots.first()
        || order.slot() > slots.last()) {
      return new Applied(state, List.of(), null);
    }
    Members members = whole.members().settle(whole.members().voters());
    var lower = new ShardInfo(whole.id(), new SlotRange(slots.first(), order.slot() - 1), members);
    var upper = new ShardInfo(order.child(), new SlotRange(order.slot(), slots.last()), members);
    return new Applied(
        state.as(lower, state.appliedIndex()), List.of(), state.as(upper, ShardState.FOUNDED));
  }
}
