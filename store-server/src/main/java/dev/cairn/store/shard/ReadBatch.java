package dev.cairn.store.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.command.Reading;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.storage.ShardData;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;

/**
 * One batch of reads on a leader that has proved itself. If memory holds every key, it is answered
 * on the calling thread. Otherwise it waits for the pool, holding no results meanwhile.
 */
record ReadBatch(List<Read> reads, ShardData data, Reading reading) {
  CompletableFuture<Reply> serve(Executor pool) {
    ShardState state = data.state();
    Key[] keys = new Key[reads.size()];
    boolean scans = false;
    for (int i = 0; i < keys.length; i++) {
      int slot = reads.get(i).slot();
      if (!state.info().slots().contains(slot)) {
        return completedFuture(new Reply.Moved());
      } else if (reads.get(i) instanceof Read.Get get) {
        keys[i] = Layout.item(get.namespace(), slot, get.key());
      } else {
        scans = true;
      }
    }
    byte[][] values = scans ? null : data.cached(keys);
    if (values != null) {
      return completedFuture(answer(state, i -> reading.get(values[i], state)));
    }
    return CompletableFuture.supplyAsync(
        () ->
            answer(
                state,
                i ->
                    reads.get(i) instanceof Read.Scan scan
                        ? scan(scan)
                        : reading.get(data.get(keys[i]), state)),
        pool);
  }

  private Reply answer(ShardState before, IntFunction<Result> read) {
    List<Result> results = new ArrayList<>(reads.size());
    for (int bytes = 0; results.size() < reads.size() && bytes < Limits.FULL_BATCH_BYTES; ) {
      Result result = read.apply(results.size());
      results.add(result);
      // A page ends the reply: several could pass the limit on a message's elements.
      bytes += result instanceof Result.Page ? Limits.FULL_BATCH_BYTES : result.sizeBytes();
    }
    // Slots that were given up meanwhile may have been read from under another replica, or none.
    return data.holds(before.info().slots())
        ? new Reply.Served(results, data.state().timeMillis())
        : new Reply.Moved();
  }

  private Result scan(Read.Scan scan) {
    try (ShardData.Frozen frozen = data.freeze()) {
      return reading.scan(scan, frozen.state(), frozen.stored());
    }
  }
}
