package dev.cairn.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' callbacks off the I/O thread. One thread takes them in turn, so a batch of results
 * costs one wake-up. If it sticks in a callback, another takes over, so a callback may block even
 * on a future that is queued behind it. Tasks are added on the I/O thread only.
 */
final class Callbacks {
  private static final int MAX_THREADS = 1_024;
  private static final int STUCK_MILLIS = 5;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  /** A token for the runner that is in charge, or null if there is none. */
  private final AtomicReference<@Nullable Object> runner = new AtomicReference<>();

  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          10,
          SECONDS,
          new SynchronousQueue<>(),
          new DefaultThreadFactory("cairn-callback", true));
  private final EventLoop loop;
  private boolean wakeQueued;
  private boolean watching;

  Callbacks(EventLoop loop) {
    this.loop = loop;
  }

  void add(Runnable task) {
    tasks.add(task);
    if (!wakeQueued) {
      wakeQueued = true;
      loop.execute(this::wake);
    }
  }

  void close() {
    threads.shutdown();
  }

  private void wake() {
    wakeQueued = false;
    if (runner.get() == null) {
      startRunner();
    }
    watch();
  }

  private void watch() {
    Runnable head = tasks.peek();
    if (head != null && !watching) {
      watching = true;
      var unused = loop.schedule(() -> takeOverIfStuck(head), STUCK_MILLIS, MILLISECONDS);
    }
  }

  private void takeOverIfStuck(Runnable earlierHead) {
    watching = false;
    if (tasks.peek() == earlierHead) {
      startRunner();
    }
    watch();
  }

  private void startRunner() {
    Object token = new Object();
    runner.set(token);
    try {
      threads.execute(() -> run(token));
    } catch (RejectedExecutionException e) {
      runner.set(null); // Every thread is stuck. The watch tries again.
    }
  }

  private void run(Object token) {
    do {
      for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
        task.run();
      }
      runner.compareAndSet(token, null);
    } while (!tasks.isEmpty() && runner.compareAndSet(null, token));
  }
}
