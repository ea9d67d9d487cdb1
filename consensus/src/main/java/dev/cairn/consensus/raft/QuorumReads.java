package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.closure.ReadIndexClosure;
import com.alipay.sofa.jraft.core.NodeImpl;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Proves leadership by a round of heartbeats. One round is out at a time, and it vouches only for
 * callers that arrived before it left. Thread-safe.
 */
final class QuorumReads {
  private static final long NO_TIMER = -1;

  private final NodeImpl node;
  private final Executor pool;
  private @Nullable CompletableFuture<Boolean> next;
  private boolean roundOut;

  /**
   * Rounds that complete on {@code pool}, as the reads behind them are no work for the Raft loop.
   */
  QuorumReads(NodeImpl node, Executor pool) {
    this.node = node;
    this.pool = pool;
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
    ReadIndexClosure closure =
        new ReadIndexClosure(NO_TIMER) {
          @Override
          public void run(Status status, long index, byte[] context) {
            synchronized (QuorumReads.this) {
              roundOut = false;
            }
            pool.execute(() -> round.complete(status.isOk()));
            sendIfIdle();
          }
        };
    try {
      node.readIndex(new byte[0], closure);
    } catch (IllegalStateException stopping) {
      // The replica has stopped, and has failed the round itself.
    }
  }
}
