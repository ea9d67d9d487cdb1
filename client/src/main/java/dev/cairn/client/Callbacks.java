package dev.cairn.client;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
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
 *
 * <p>Callbacks tend to start further operations. While they run, sending is left to them, and they
 * ask for it when they are done, or have taken a while. So what came back in one batch goes out in
 * one, and not as a trickle of small ones.
 */
final class Callbacks {
  private static final int MAX_THREADS = 1_024;
  private static final int STUCK_MILLIS = 5;
  private static final long MAX_HOLD_NANOS = MICROSECONDS.toNanos(200);
  private static final int TASKS_PER_CLOCK_READING = 16;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  /** The thread that is in charge, a token for one that is starting, or null if there is none. */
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
  private final Runnable send;
  private boolean wakeQueued;
  private boolean watching;

  /** Callbacks that call {@code send}, from any thread, when waiting operations should go. */
  Callbacks(EventLoop loop, Runnable send) {
    this.loop = loop;
    this.send = send;
  }

  void add(Runnable task) {
    tasks.add(task);
    if (!wakeQueued) {
      wakeQueued = true;
      loop.execute(this::wake);
    }
  }

  /** Whether more callbacks are about to run, after which {@code send} is sure to be called. */
  boolean arePending() {
    return !tasks.isEmpty();
  }

  boolean areRunningHere() {
    return Thread.currentThread().equals(runner.get());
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
    if (!watching) {
      watching = true;
      Runnable head = tasks.peek();
      var unused = loop.schedule(() -> takeOverIfStuck(head), STUCK_MILLIS, MILLISECONDS);
    }
  }

  private void takeOverIfStuck(@Nullable Runnable earlierHead) {
    watching = false;
    Runnable head = tasks.peek();
    if (head != null) {
      if (head == earlierHead) {
        startRunner();
      }
      watch();
    }
    send.run();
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
    Thread self = Thread.currentThread();
    runner.compareAndSet(token, self);
    do {
      long heldNanos = System.nanoTime();
      int count = 0;
      for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
        task.run();
        if (++count % TASKS_PER_CLOCK_READING == 0
            && System.nanoTime() - heldNanos > MAX_HOLD_NANOS) {
          send.run();
          heldNanos = System.nanoTime();
        }
      }
      runner.compareAndSet(self, null);
      send.run();
    } while (!tasks.isEmpty() && runner.compareAndSet(null, self));
  }
}
