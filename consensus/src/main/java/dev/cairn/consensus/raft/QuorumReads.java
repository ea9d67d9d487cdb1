package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.closure.ReadIndexClosure;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.Task;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Proves leadership by a round of heartbeats, or in an unsettled group by an empty log entry. One
 * round is out at a time, and it vouches only for callers that arrived before it left. Thread-safe.
 */
final class QuorumReads {
  private static final long NO_TIMER = -1;

  private final NodeImpl node;
  private final Executor pool;
  private final BooleanSupplier unsettled;
  private final LongSupplier upheavals;
  private @Nullable CompletableFuture<Boolean> next;
  private boolean roundOut;

  /**
   * Rounds that complete on {@code pool}, as the reads behind them are no work for the Raft loop.
   *
   * @param upheavals rises just after the group has become unsettled, and before anything changes
   */
  QuorumReads(NodeImpl node, Executor pool, BooleanSupplier unsettled, LongSupplier upheavals) {
    this.node = node;
    this.pool = pool;
    this.unsettled = unsettled;
    this.upheavals = upheavals;
  }

  CompletableFuture<Boolean> confirm() {
    CompletableFuture<Boolean> round;
    synchronized (this) {
      if (next == null) {
        next = new CompletableFuture<>();
      }
      round = next;
    }
    sendIfIdle();
    return round;
  }

  private void sendIfIdle() {
    CompletableFuture<Boolean> round;
    synchronized (this) {
      if (roundOut || next == null) {
        return;
      }
      round = next;
      next = null;
      roundOut = true;
    }
    long upheavalsBefore = upheavals.getAsLong();
    try {
      if (unsettled.getAsBoolean()) {
        Closure done = status -> end(round, status.isOk());
        node.apply(new Task(ByteBuffer.allocate(0), done));
      } else {
        node.readIndex(
            new byte[0],
            new ReadIndexClosure(NO_TIMER) {
              @Override
              public void run(Status status, long index, byte[] context) {
                end(round, status.isOk() && upheavals.getAsLong() == upheavalsBefore);
              }
            });
      }
    } catch (IllegalStateException stopping) {
      // The replica has stopped, and has failed the round itself.
    }
  }

  private void end(CompletableFuture<Boolean> round, boolean confirmed) {
    synchronized (this) {
      roundOut = false;
    }
    pool.execute(() -> round.complete(confirmed));
    sendIfIdle();
  }
}
