package dev.cairn.store.command;

import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.store.engine.Engine;
import java.util.ArrayList;
import java.util.List;

/**
 * What a log entry led to.
 *
 * @param replies one for each batch in the entry
 */
public record Applied(ShardState state, List<Reply> replies) {
  /** Applies the entry at {@code index} to {@code engine}. */
  public static Applied of(Step step, long index, ShardState before, Engine engine) {
    Keyspace keys = new Keyspace(engine, before, step.timeMillis());
    Retries retries = new Retries(engine, before.info().id(), keys.timeMillis());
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
                : new Reply.Redirect(0));
      }
    } else if (step instanceof Step.Sweep sweep) {
      sweep.keys().forEach(name -> keys.cell(name.namespace(), name.key()).reclaim());
      sweep.clients().forEach(retries::reclaim);
    }
    return new Applied(keys.stateAt(index), replies);
  }
}
