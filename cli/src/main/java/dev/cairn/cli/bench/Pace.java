package dev.cairn.cli.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** Starts calls at a steady rate, whatever becomes of them, from a thread of its own. */
public final class Pace implements AutoCloseable {
  private final Thread thread;
  private volatile boolean stopped;

  public Pace(long perSecond, LongConsumer call) {
    thread =
        new Thread(() -> {
          long startNanos = System.nanoTime();
          for (long made = 0; !stopped; LockSupport.parkNanos(MILLISECONDS.toNanos(1))) {
            for (long due = (System.nanoTime() - startNanos) * perSecond / SECONDS.toNanos(1);
                made < due && !stopped;
                made++) {
              call.accept(made);
            }
          }
        });
    thread.start();
  }

  @Override
  public void close() {
    stopped = true;
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
