package dev.cairn.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.protocol.data.View;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Loop;
import dev.cairn.protocol.thread.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Carries every data operation: admits it within a memory bound, hands its commands to their
 * shards' lanes on the I/O thread, and delivers its result off that thread.
 */
final class Invoker {
  private static final int MAX_OUTSTANDING_BYTES = 64 << 20;
  private static final int READ_BATCHES = 2;

  /** Fair, so that operations queue in the order of their deadlines. */
  private final Semaphore room = new Semaphore(MAX_OUTSTANDING_BYTES, true);

  private final List<Request<?>> inbox = new ArrayList<>();
  private final AtomicBoolean drainScheduled = new AtomicBoolean();
  private final ExecutorService background = Threads.elastic("cairn-lease");
  private final Dispatch dispatch;
  private final Loop loop;
  private final Callbacks callbacks;
  private final long timeoutNanos;
  private volatile boolean closed;
  private long lastNumber;

  Invoker(Cluster cluster, Copies copies) {
    this.loop = cluster.loop();
    this.timeoutNanos = cluster.dialer().timeout().toNanos();
    this.callbacks = new Callbacks(loop, this::complete, this::drainSoon);
    this.dispatch = new Dispatch(cluster, copies, this::deliver, callbacks::areDue, READ_BATCHES);
  }

  Cluster cluster() {
    return dispatch.cluster;
  }

  /** Threads for work that blocks. They end by themselves, so a lease can still report its loss. */
  Executor background() {
    return background;
  }

  /** The deadline of what begins now. */
  long deadlineNanos() {
    return System.nanoTime() + timeoutNanos;
  }

  Conduit open(int namespace) {
    return open(namespace, null);
  }

  Conduit open(int namespace, @Nullable View view) {
    return new Conduit(this, new Lanes(dispatch, namespace, view), Conduit.Reads.FROM_LEADER, null);
  }

  /**
   * Runs a task on the I/O thread, after all that has been submitted so far has reached its lane.
   */
  void onLoop(Runnable task) {
    try {
      loop.execute(() -> {
        drain();
        task.run();
      });
    } catch (RejectedExecutionException closedMeanwhile) {
      // Closing waited for every operation, so nothing is left to do.
    }
  }

  <T> CompletableFuture<T> submit(Request<T> request) {
    try {
      enqueue(request);
      return request.future;
    } catch (CairnException e) {
      return failedFuture(e);
    }
  }

  <T> T await(Request<T> request) {
    CountDownLatch resolved = new CountDownLatch(1);
    request.waiter = resolved;
    enqueue(request);
    loop.relieve(); // The caller may be a callback.
    try {
      resolved.await();
    } catch (InterruptedException e) {
      throw interrupted(request.writes());
    }
    return request.value();
  }

  /** Waits until nothing is under way. */
  void close() {
    closed = true;
    room.acquireUninterruptibly(MAX_OUTSTANDING_BYTES);
    room.release(MAX_OUTSTANDING_BYTES);
  }

  private void enqueue(Request<?> request) {
    request.deadlineNanos = deadlineNanos() + MILLISECONDS.toNanos(request.waitMillis());
    if (closed) {
      throw new IllegalStateException("the client is closed");
    }
    try {
      // A callback has just freed room, and must not queue behind callers that wait for callbacks.
      boolean ahead =
          room.hasQueuedThreads()
              && callbacks.areOnThisThread()
              && room.tryAcquire(request.costBytes());
      if (!ahead && !room.tryAcquire(request.costBytes(), timeoutNanos, NANOSECONDS)) {
        throw new CairnException(
            CairnException.Reason.BUSY, "the client has too many operations under way");
      }
    } catch (InterruptedException e) {
      throw interrupted(false);
    }
    if (closed) {
      room.release(request.costBytes());
      throw new IllegalStateException("the client is closed");
    }
    synchronized (inbox) {
      inbox.add(request);
    }
    if (request.waiter != null || !callbacks.areUnderWayHere()) {
      drainSoon();
    }
  }

  private void drainSoon() {
    if (!drainScheduled.get() && drainScheduled.compareAndSet(false, true)) {
      onLoop(() -> {});
    }
  }

  static CairnException interrupted(boolean mayHaveApplied) {
    Thread.currentThread().interrupt();
    return CairnException.after(
        new CallException(Fault.UNAVAILABLE, "the caller was interrupted"), mayHaveApplied);
  }

  /** Sends what has gathered, with no timer: one operation at low load, many under load. */
  private void drain() {
    drainScheduled.set(false);
    List<Request<?>> taken;
    synchronized (inbox) {
      taken = new ArrayList<>(inbox);
      inbox.clear();
    }
    for (Request<?> request : taken) {
      if (request.commands.isEmpty()) {
        deliver(request);
      }
      for (int i = 0; i < request.commands.size(); i++) {
        requireNonNull(request.conduit).add(new Operation(request, i, ++lastNumber));
      }
    }
    dispatch.send();
  }

  private void deliver(Request<?> request) {
    if (request.waiter != null) {
      room.release(request.costBytes());
      request.waiter.countDown();
    } else {
      callbacks.add(request);
    }
  }

  /** Room is freed only as callbacks are reached, so slow ones slow the callers down. */
  private void complete(Request<?> request) {
    room.release(request.costBytes());
    request.completeFuture();
  }
}
