package dev.cairn.consensus.raft;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Work that runs after each signal, though never twice at once. Thread-safe. */
final class Chore {
  private final AtomicInteger signals = new AtomicInteger();
  private final Executor executor;
  private final Runnable work;

  Chore(Executor executor, Runnable work) {
    this.executor = executor;
    this.work = work;
  }

  void signal() {
    if (signals.getAndIncrement() == 0) {
      executor.execute(this::run);
    }
  }

  private void run() {
    int seen = signals.get();
    work.run();
    if (signals.addAndGet(-seen) > 0) {
      executor.execute(this::run);
    }
  }
}
