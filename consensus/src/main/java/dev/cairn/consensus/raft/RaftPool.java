package dev.cairn.consensus.raft;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.alipay.sofa.jraft.storage.impl.LogManagerImpl;
import dev.cairn.protocol.thread.Threads;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Runs JRaft's closures. Its own pool rejects tasks when full, which loses a replicator's wake-up
 * and hangs writes. This one never rejects.
 */
final class RaftPool extends ThreadPoolExecutor {
  /** Whether the thread is appending proposals, and is not yet sending any. */
  private static final ScopedValue<Boolean> MAY_SEND = ScopedValue.newInstance();

  RaftPool() {
    super(0, Integer.MAX_VALUE, 60, SECONDS, new SynchronousQueue<>(), Threads.named("raft-pool"));
  }

  /**
   * The log wakes each replicator through here when it gets a new entry. The thread that appended
   * it sends it too, which saves a change of thread for each follower in every round. That thread
   * holds only the node's lock, under which JRaft takes replicators' locks elsewhere as well.
   */
  @Override
  public Future<?> submit(Runnable task) {
    if (task.getClass().getNestHost() != LogManagerImpl.class || !MAY_SEND.orElse(false)) {
      return super.submit(task);
    }
    FutureTask<Boolean> sending = new FutureTask<>(task, true);
    ScopedValue.where(MAY_SEND, false).run(sending);
    return sending;
  }

  /** Runs the work of appending proposals. */
  static void sendingWithin(Runnable appending) {
    ScopedValue.where(MAY_SEND, true).run(appending);
  }
}
