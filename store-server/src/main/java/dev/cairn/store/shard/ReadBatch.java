package dev.cairn.store.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.command.Reading;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.storage.ShardData;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One batch of reads on a leader that has proved itself. It is answered from memory on the calling
 * thread as far as can be, and goes on in the pool from the first read that needs the disk.
 */
final class ReadBatch {
  /** Results that wait for the pool are in no budget, so more than this are read again there. */
  private static final int MAX_QUEUED_BYTES = 4 << 10;

  private final List<Read> reads;
  private final ShardData data;
  private final Reading reading;
  private final List<Result> results;
  private int bytes;

  ReadBatch(List<Read> reads, ShardData data, Reading reading) {
    this.reads = reads;
    this.data = data;
    this.reading = reading;
    this.results = new ArrayList<>(reads.size());
  }

  CompletableFuture<Reply> serve(Executor pool) {
    Reply reply = advance(false);
    if (reply != null) {
      return completedFuture(reply);
    }
    if (bytes > MAX_QUEUED_BYTES) {
      results.clear();
      bytes = 0;
    }
    return CompletableFuture.supplyAsync(() -> requireNonNull(advance(true)), pool);
  }

  private @Nullable Reply advance(boolean mayBlock) {
    while (results.size() < reads.size() && bytes < Limits.FULL_BATCH_BYTES) {
      Read read = reads.get(results.size());
      int slot = read.slot();
      if (!data.state().info().slots().contains(slot)) {
        return new Reply.Redirect(0);
      }
      Result result =
          read instanceof Read.Get get
              ? data.get(Layout.item(get.namespace(), slot, get.key()), reading, mayBlock)
              : mayBlock ? scan((Read.Scan) read) : null;
      if (result == null) {
        return null;
      }
      results.add(result);
      // A page ends the reply: several could pass the limit on a message's elements.
      bytes += result instanceof Result.Page ? Limits.FULL_BATCH_BYTES : result.sizeBytes();
    }
    return new Reply.Served(results, data.state().timeMillis());
  }

  private Result scan(Read.Scan scan) {
    try (ShardData.Frozen frozen = data.freeze()) {
      return reading.scan(scan, frozen.state(), frozen.stored());
    }
  }
}
