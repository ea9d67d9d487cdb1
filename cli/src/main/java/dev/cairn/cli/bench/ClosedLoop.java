package dev.cairn.cli.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.HdrHistogram.AtomicHistogram;
import org.jspecify.annotations.Nullable;

/**
 * One run of a number of callers, each of which makes its next call from the answer to its last. It
 * has no threads of its own: a hand-over per call would cost more than the fastest calls do.
 */
final class ClosedLoop {
  /** Stands for the number of a key when there is no more to do. */
  static final int DONE = -1;

  private static final long TICK_MILLIS = 200;
  private static final long MAX_SILENCE_NANOS = MINUTES.toNanos(2);

  /** Chooses the keys. Called from many threads. */
  interface Script {
    int nextKey(long nowNanos, RandomGenerator random);
  }

  private final Store store;
  private final Dataset dataset;
  private final int readPercent;
  private final AtomicHistogram latencyNanos = new AtomicHistogram(MAX_SILENCE_NANOS, 3);
  private final AtomicLong errors = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> firstError = new AtomicReference<>();

  ClosedLoop(Store store, Dataset dataset, int readPercent) {
    this.store = store;
    this.dataset = dataset;
    this.readPercent = readPercent;
  }

  boolean hasFailed() {
    return errors.get() > 0;
  }

  /** Runs until the last answer, reporting now and then how many calls have been answered. */
  Measurement run(int callers, Script script, LongConsumer progress) throws InterruptedException {
    CountDownLatch finished = new CountDownLatch(callers);
    SplittableRandom random = new SplittableRandom();
    long startNanos = System.nanoTime();
    for (int i = 0; i < callers; i++) {
      new Caller(script, random.split(), finished).proceed();
    }

    long answered = 0;
    long heardNanos = startNanos;
    while (!finished.await(TICK_MILLIS, MILLISECONDS)) {
      long earlier = answered;
      answered = latencyNanos.getTotalCount() + errors.get();
      if (answered > earlier) {
        heardNanos = System.nanoTime();
      } else if (System.nanoTime() - heardNanos > MAX_SILENCE_NANOS) {
        throw new Failure(Exit.FAILED, "the store has stopped answering; see its logs");
      }
      progress.accept(answered);
    }
    long elapsedNanos = System.nanoTime() - startNanos;
    return Measurement.of(latencyNanos, elapsedNanos, errors.get(), firstError.get());
  }

  /** Owned by one thread at a time: the one that makes its call, then the one that answers it. */
  private final class Caller implements Store.Answer {
    private final Script script;
    private final SplittableRandom random;
    private final CountDownLatch finished;
    private final AtomicInteger callsDue = new AtomicInteger();
    private long calledNanos = System.nanoTime();
    private int key;
    private boolean reading;

    Caller(Script script, SplittableRandom random, CountDownLatch finished) {
      this.script = script;
      this.random = random;
      this.finished = finished;
    }

    @Override
    public void accept(byte @Nullable [] value, @Nullable Throwable error) {
      long nowNanos = System.nanoTime();
      if (error != null) {
        fail(error);
      } else if (reading && !dataset.belongsTo(key, value)) {
        String name = new String(dataset.key(key), US_ASCII);
        fail(
            new Failure(
                Exit.FAILED, name + (value == null ? " is missing" : " has a wrong value")));
      } else {
        latencyNanos.recordValue(Math.min(nowNanos - calledNanos, MAX_SILENCE_NANOS));
      }
      calledNanos = nowNanos;
      proceed();
    }

    /** Loops where it would recurse, as an answer may come before its call has returned. */
    void proceed() {
      if (callsDue.getAndIncrement() == 0) {
        do {
          call();
        } while (callsDue.decrementAndGet() > 0);
      }
    }

    private void call() {
      key = script.nextKey(calledNanos, random);
      if (key == DONE) {
        finished.countDown();
        return;
      }
      reading = random.nextInt(100) < readPercent;
      try {
        if (reading) {
          store.get(dataset.key(key), this);
        } else {
          store.put(dataset.key(key), dataset.value(key, random.nextLong()), this);
        }
      } catch (RuntimeException e) {
        accept(null, e);
      }
    }

    private void fail(Throwable error) {
      firstError.compareAndSet(null, error);
      errors.incrementAndGet();
    }
  }
}
