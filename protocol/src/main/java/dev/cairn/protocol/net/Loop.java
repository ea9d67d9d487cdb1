package dev.cairn.protocol.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.SingleThreadIoEventLoop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An event loop whose thread also runs <i>errands</i>: work that is usually brief, but may block.
 * Waking a thread for such work costs more than most of it does.
 *
 * <p>The thread lets go of the loop for each errand, and takes it up again afterwards. If it is
 * away for more than a few milliseconds, another thread takes the loop over for good. So the loop
 * has one owner at a time, though not always the same, and an errand is never on it.
 */
public final class Loop extends SingleThreadIoEventLoop {
  private static final long BRIEF_NANOS = MILLISECONDS.toNanos(1);
  private static final long WATCH_NANOS = MILLISECONDS.toNanos(2);
  private static final long TASKS_NANOS = MILLISECONDS.toNanos(100);

  private static final Object NOBODY = new Object();

  /** Some work, which tells its kind how long it took. */
  private record Errand(Runnable work, AtomicBoolean brief) implements Runnable {
    @Override
    public void run() {
      brief.set(false);
      long startNanos = System.nanoTime();
      work.run();
      brief.set(System.nanoTime() - startNanos < BRIEF_NANOS);
    }
  }

  /** The thread that has the loop, or the errand for which it was left. */
  private final AtomicReference<Object> owner = new AtomicReference<>(NOBODY);

  private final Queue<Errand> errands = new ArrayDeque<>();
  private final Executor threads;
  private final AtomicLong errandsBegun = new AtomicLong();
  private volatile @Nullable Thread watcher;
  private volatile boolean asleep;

  Loop(IoEventLoopGroup group, Executor watcher, IoHandlerFactory io, Executor threads) {
    super(group, watcher, io);
    this.threads = threads;
  }

  /**
   * Runs errands of one kind, in no order. Unless the last to begin or end was a brief one that
   * ended, the next gets a thread of its own: that then costs little, and leaves the loop to its
   * other work.
   */
  public Executor errands() {
    AtomicBoolean brief = new AtomicBoolean(true);
    return work -> {
      Errand errand = new Errand(work, brief);
      if (brief.get() && !isShuttingDown()) {
        execute(() -> queue(errand));
      } else {
        threads.execute(errand);
      }
    };
  }

  /** Has another thread take the loop over at once, if it has been left for an errand. */
  public void relieve() {
    relieve(owner.get());
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A thread has nothing but its identity.
  public boolean inEventLoop(Thread thread) {
    return owner.get() == thread;
  }

  @Override
  protected boolean hasTasks() {
    return super.hasTasks() || !errands.isEmpty();
  }

  /** Netty's own thread only watches, until it is given the loop to shut it down. */
  @Override
  protected void run() {
    watcher = Thread.currentThread();
    threads.execute(this::drive);
    while (!inEventLoop()) {
      long begun = errandsBegun.get();
      Object seen = owner.get();
      LockSupport.parkNanos(WATCH_NANOS);
      relieve(seen);
      asleep = true;
      if (errandsBegun.get() == begun && !(owner.get() instanceof Errand) && !inEventLoop()) {
        LockSupport.park();
      }
      asleep = false;
    }
    errands.forEach(threads::execute);
    errands.clear();
    addTask(() -> {}); // Or it would first wait for I/O.
    super.run();
  }

  private void queue(Errand errand) {
    if (isShuttingDown()) {
      threads.execute(errand);
    } else {
      errands.add(errand);
    }
  }

  private void relieve(@Nullable Object seen) {
    if (seen instanceof Errand && owner.compareAndSet(seen, NOBODY)) {
      threads.execute(this::drive);
    }
  }

  /**
   * Tasks come before each errand, so that what an earlier one has sent is on its way meanwhile.
   */
  private void drive() {
    Thread self = Thread.currentThread();
    owner.set(self);
    try {
      while (inEventLoop() && !isShuttingDown()) {
        runIo();
        runAllTasks(TASKS_NANOS);
        Errand errand = errands.poll();
        if (errand != null) {
          leaveFor(errand);
          owner.compareAndSet(errand, self);
        }
      }
    } finally {
      if (owner.compareAndSet(self, requireNonNull(watcher))) {
        LockSupport.unpark(watcher);
      }
    }
  }

  private void leaveFor(Errand errand) {
    owner.set(errand);
    errandsBegun.incrementAndGet();
    if (asleep) {
      LockSupport.unpark(watcher);
    }
    errand.run();
    Thread.interrupted(); // A loop would spin on an interrupt that the errand left.
  }
}
