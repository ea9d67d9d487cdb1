package dev.cairn.cli.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.client.Counter;
import dev.cairn.client.Namespace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Steady increments of a few counters from several threads, each of which must succeed. */
final class Increments {
  private static final int COUNTERS = 12;

  private final AtomicLongArray acknowledged = new AtomicLongArray(COUNTERS);
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> workers = new ArrayList<>();

  Increments(Namespace<String, String> namespace) {
    this(namespace, 5);
  }

  Increments(Namespace<String, String> namespace, long pauseMillis) {
    for (int i = 0; i < 2 * COUNTERS; i++) {
      int index = i % COUNTERS;
      Counter counter = namespace.counter("counter" + index);
      workers.add(
          threads.submit(() -> {
            while (!stopped.get()) {
              counter.add(1);
              acknowledged.incrementAndGet(index);
              LockSupport.parkNanos(MILLISECONDS.toNanos(pauseMillis));
            }
          }));
    }
  }

  /** Waits until every counter has moved on. */
  void awaitProgress() {
    long[] before = IntStream.range(0, COUNTERS).mapToLong(acknowledged::get).toArray();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> IntStream.range(0, COUNTERS).allMatch(i -> acknowledged.get(i) > before[i] + 20));
  }

  void stopAndCheck(Namespace<String, String> namespace) throws Exception {
    stopped.set(true);
    threads.shutdown();
    for (Future<?> worker : workers) {
      worker.get();
    }
    for (int i = 0; i < COUNTERS; i++) {
      assertThat(namespace.get("counter" + i).orElseThrow().value())
          .isEqualTo(Long.toString(acknowledged.get(i)));
    }
  }
}
