package dev.cairn.store.shard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.cairn.consensus.raft.Replica;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Step;
import dev.cairn.store.storage.DiskRoom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Packs all that waits for a shard into one log entry. One entry is under way at a time, so a lone
 * write goes at once, and under load each entry carries what arrived during the last Raft round.
 * The server's memory budget bounds what can wait, and a proxy in the node has a budget of its own.
 * Thread-safe.
 */
final class WriteQueue {
  /** What a write takes in an entry beyond its key and value, at most. */
  private static final int OVERHEAD_BYTES = 96;

  /** A batch, or with none a wish that the shard's time be moved on. */
  private record Waiting(@Nullable Writes batch, CompletableFuture<@Nullable Reply> reply) {}

  private final Replica<Step, Applied> replica;
  private final ClusterClock clock;
  private final DiskRoom room;
  private final Supplier<Map<Integer, Long>> bytesElsewhere;
  private final Queue<Waiting> queue = new ArrayDeque<>();
  private boolean entryOut;

  WriteQueue(
      Replica<Step, Applied> replica,
      ClusterClock clock,
      DiskRoom room,
      Supplier<Map<Integer, Long>> bytesElsewhere) {
    this.replica = replica;
    this.clock = clock;
    this.room = room;
    this.bytesElsewhere = bytesElsewhere;
  }

  CompletableFuture<Reply> write(Writes batch) {
    return add(batch).thenApply(reply -> requireNonNull(reply));
  }

  /** Completes once an entry stamped after this call has been applied. */
  CompletableFuture<?> tick() {
    return add(null);
  }

  private CompletableFuture<@Nullable Reply> add(@Nullable Writes batch) {
    Waiting waiting = new Waiting(batch, new CompletableFuture<>());
    synchronized (this) {
      queue.add(waiting);
      if (entryOut) {
        return waiting.reply;
      }
      entryOut = true;
    }
    propose();
    return waiting.reply;
  }

  /** Loops rather than recurses while proposals fail at once. */
  private void propose() {
    for (List<Waiting> taken = take(); !taken.isEmpty(); taken = take()) {
      List<Waiting> packed = taken;
      List<Writes> batches = new ArrayList<>(packed.size());
      packed.stream().map(Waiting::batch).filter(Objects::nonNull).forEach(batches::add);
      CompletableFuture<Applied> entry =
          replica.propose(
              new Step.Batches(clock.nowMillis(), batches, room.isLow(), bytesElsewhere(batches)));
      boolean failedAtOnce = entry.isDone();
      var _ =
          entry.whenComplete((applied, error) -> {
            if (!failedAtOnce) {
              propose();
            }
            answer(packed, applied, error);
          });
      if (!failedAtOnce) {
        return;
      }
    }
  }

  private Map<Integer, Long> bytesElsewhere(List<Writes> batches) {
    Map<Integer, Long> all = bytesElsewhere.get();
    return all.isEmpty()
        ? all
        : batches.stream()
            .map(Writes::namespace)
            .distinct()
            .filter(all::containsKey)
            .collect(toMap(id -> id, all::get));
  }

  private synchronized List<Waiting> take() {
    List<Waiting> taken = new ArrayList<>();
    for (long bytes = 0; bytes < Limits.FULL_BATCH_BYTES && !queue.isEmpty(); ) {
      Waiting next = queue.remove();
      taken.add(next);
      if (next.batch != null && !queue.isEmpty()) {
        for (Write write : next.batch.commands()) {
          bytes += write.sizeBytes() + OVERHEAD_BYTES;
        }
      }
    }
    entryOut = !taken.isEmpty();
    return taken;
  }

  private static void answer(
      List<Waiting> packed, @Nullable Applied applied, @Nullable Throwable error) {
    int next = 0;
    for (Waiting waiting : packed) {
      if (applied == null) {
        waiting.reply.completeExceptionally(requireNonNull(error));
      } else {
        waiting.reply.complete(waiting.batch == null ? null : applied.replies().get(next++));
      }
    }
  }
}
