package dev.cairn.consensus.raft;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Runs the disk work of all a node's replicas in turn. One that is about to sync lets the next go
 * first, which does likewise, so the last syncs for all. Thread-safe.
 */
final class DiskTurns implements Executor {
  private final Queue<Runnable> due = new ConcurrentLinkedQueue<>();
  private final Chore chore;

  DiskTurns(Executor errands) {
    this.chore =
        new Chore(
            errands,
            () -> {
              while (!due.isEmpty()) {
                runNext();
              }
            });
  }

  @Override
  public void execute(Runnable work) {
    due.add(work);
    chore.signal();
  }

  /** For work that is having its turn. */
  void runNext() {
    Runnable next = due.poll();
    if (next != null) {
      next.run();
    }
  }
}
