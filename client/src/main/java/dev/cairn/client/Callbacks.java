package dev.cairn.client;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.protocol.net.Loop;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' callbacks as errands of the I/O loop. One thread takes them in turn. If it sticks in
 * a callback, another takes over, so a callback may block even on a future that is queued behind
 * it. Requests are added on the I/O thread only.
 *
 * <p>Callbacks tend to start further operations. While they run, sending is left to them, and they
 * ask for it when they are done, or have taken a while. So what came back in one batch goes out in
 * one, and not as a trickle of small ones.
 */
final class Callbacks {
  private static final ScopedValue<Boolean> IN_CALLBACK = ScopedValue.newInstance();
  private static final int MAX_THREADS = 1_024;
  private static final int STUCK_MILLIS = 5;
  private static final long MAX_HOLD_NANOS = MICROSECONDS.toNanos(200);
  private static final int TASKS_PER_CLOCK_READING = 16;

  private final Executor errands;
  private final EventLoop loop;
  private final Consumer<Request<?>> complete;
  private final Runnable send;

  // The I/O thread's own. It hands requests over many at a time, as sharing each would cost more
  // than all else that it does for one.
  private final List<Request<?>> resolved = new ArrayList<>();
  private boolean watching;

  // Under the lock of the queue.
  private final Queue<Request<?>> queue = new ArrayDeque<>();

  /** The thread that is in charge, a token for one that is starting, or null if there is none. */
  private @Nullable Object runner;

  private int threads;

  /** Callbacks that call {@code send}, from any thread, when waiting operations should go. */
  Callbacks(Loop loop, Consumer<Request<?>> complete, Runnable send) {
    this.loop = loop;
    this.errands = loop.errands();
    this.complete = complete;
    this.send = send;
  }

  void add(Request<?> request) {
    if (resolved.isEmpty()) {
      loop.execute(this::handOver);
    }
    resolved.add(request);
  }

  /** On the I/O thread: whether callbacks are about to run, and so to call {@code send}. */
  boolean areDue() {
    return !resolved.isEmpty();
  }

  /** Whether this is a callback with more behind it, after which {@code send} is called. */
  boolean areUnderWayHere() {
    synchronized (queue) {
      return Thread.currentThread().equals(runner) && !queue.isEmpty();
    }
  }

  boolean areOnThisThread() {
    return IN_CALLBACK.isBound();
  }

  private void handOver() {
    synchronized (queue) {
      queue.addAll(resolved);
    }
    resolved.clear();
    startRunnerIf(() -> runner == null);
    watch();
  }

  private void watch() {
    if (!watching) {
      watching = true;
      Request<?> head = head();
      var _ = loop.schedule(() -> takeOverIfStuck(head), STUCK_MILLIS, MILLISECONDS);
    }
  }

  private void takeOverIfStuck(@Nullable Request<?> earlierHead) {
    watching = false;
    if (head() != null) {
      startRunnerIf(() -> queue.peek() == earlierHead);
      watch();
    }
    send.run();
  }

  private @Nullable Request<?> head() {
    synchronized (queue) {
      return queue.peek();
    }
  }

  private void startRunnerIf(BooleanSupplier needed) {
    Object token = new Object();
    synchronized (queue) {
      if (threads == MAX_THREADS || !needed.getAsBoolean()) {
        return;
      }
      runner = token;
      threads++;
    }
    errands.execute(() -> ScopedValue.where(IN_CALLBACK, true).run(() -> run(token)));
  }

  private void run(Object token) {
    long heldNanos = System.nanoTime();
    int count = 0;
    for (Request<?> request = next(token); request != null; request = next(token)) {
      complete.accept(request);
      if (++count % TASKS_PER_CLOCK_READING == 0
          && System.nanoTime() - heldNanos > MAX_HOLD_NANOS) {
        send.run();
        heldNanos = System.nanoTime();
      }
    }
    send.run();
  }

  @SuppressWarnings("ReferenceEquality") // A token has nothing but its identity.
  private @Nullable Request<?> next(Object token) {
    synchronized (queue) {
      Request<?> request = queue.poll();
      if (runner == token || runner == Thread.currentThread()) {
        runner = request == null ? null : Thread.currentThread();
      }
      threads -= request == null ? 1 : 0;
      return request;
    }
  }
}
