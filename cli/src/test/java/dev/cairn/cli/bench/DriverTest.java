package dev.cairn.cli.bench;

import static java.io.OutputStream.nullOutputStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.unit.Answer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DriverTest {
  private static final int KEYS = 10;
  private static final int CALLS = 20_000;

  private final Dataset dataset = new Dataset(KEYS, 100);
  private final MapStore store = new MapStore();

  @Test
  void loadWritesEveryKeyOnce() throws Exception {
    Measurement load = driver(new Dataset(5_000, 16)).load();

    assertThat(load.operations()).isEqualTo(5_000);
    assertThat(store.puts).hasValue(5_000);
    assertThat(store.values).hasSize(5_000);
  }

  @Test
  void loadStopsAtTheFirstFailure() {
    store.failure = new IOException("the disk is full");

    assertThatThrownBy(driver(new Dataset(5_000, 16))::load).hasMessage("the disk is full");
    assertThat(store.puts).hasValue(1);
  }

  @Test
  void aSoundStoreGetsTheMixAskedForAndNoErrors() throws Exception {
    driver(dataset).load();

    Measurement run = call(95);

    assertThat(run.errors()).isZero();
    assertThat(run.operations()).isEqualTo(CALLS);
    assertThat(store.puts.get() - KEYS).isCloseTo(CALLS / 20, within(CALLS / 100));
  }

  @Test
  void everyReadOfAnotherKeysValueIsAnError() throws Exception {
    driver(dataset).load();
    store.values.put(ByteBuffer.wrap(dataset.key(3)), dataset.value(4, 0));

    Measurement run = call(100);

    assertThat(run.errors()).isEqualTo(CALLS / KEYS);
    assertThat(run.operations()).isEqualTo(CALLS - CALLS / KEYS);
    assertThat(run.firstError()).hasMessage("bench:0000000003 has a wrong value");
  }

  @Test
  void everyReadOfALostKeyIsAnError() throws Exception {
    Measurement run = call(100);

    assertThat(run.errors()).isEqualTo(CALLS);
    assertThat(run.opsPerSecond()).isZero();
    assertThat(run.firstError()).hasMessage("bench:0000000000 is missing");
  }

  @Test
  void aCallThatThrowsIsAnError() throws Exception {
    store.answering =
        _ -> {
          throw new IllegalStateException("closed");
        };

    assertThat(call(0).errors()).isEqualTo(CALLS);
  }

  @Test
  void warmingUpDoesNotHideErrors() {
    assertThatThrownBy(() -> driver(dataset).warmUp(List.of(Workload.GET1), Duration.ofMillis(300)))
        .hasMessageEndingWith("is missing");
  }

  @Test
  void aCallIsMadeOnlyWhenAnotherIsAnswered() throws Exception {
    Queue<Runnable> unanswered = new ConcurrentLinkedQueue<>();
    store.answering = unanswered::add;
    FutureTask<Measurement> run = new FutureTask<>(() -> call(0));
    new Thread(run).start();
    await().until(() -> unanswered.size() == 32);

    assertThat(store.puts).hasValue(32);

    unanswered.remove().run();
    await().until(() -> unanswered.size() == 32);
    assertThat(store.puts).hasValue(33);

    store.answering = Runnable::run;
    unanswered.forEach(Runnable::run);
    assertThat(run.get().operations()).isEqualTo(CALLS);
  }

  /** Goes round the keys for a fixed number of calls, so that counts are exact. */
  private Measurement call(int readPercent) throws InterruptedException {
    AtomicInteger calls = new AtomicInteger();
    ClosedLoop.Script script =
        (_, _) -> {
          int call = calls.getAndIncrement();
          return call < CALLS ? call % KEYS : ClosedLoop.DONE;
        };
    return new ClosedLoop(store, dataset, readPercent).run(32, script, _ -> {});
  }

  private Driver driver(Dataset data) {
    InputStream in = InputStream.nullInputStream();
    return new Driver(
        store,
        data,
        new Terminal(in, nullOutputStream(), nullOutputStream(), Map.of(), false, false));
  }

  /** Answers before the call returns, unless told otherwise. */
  private static final class MapStore implements Store {
    final Map<ByteBuffer, byte[]> values = new ConcurrentHashMap<>();
    final AtomicInteger puts = new AtomicInteger();
    volatile Executor answering = Runnable::run;
    Throwable failure;

    @Override
    public void get(byte[] key, Answer answer) {
      answering.execute(() -> answer.accept(values.get(ByteBuffer.wrap(key)), failure));
    }

    @Override
    public void put(byte[] key, byte[] value, Answer answer) {
      puts.incrementAndGet();
      values.put(ByteBuffer.wrap(key), value);
      answering.execute(() -> answer.accept(null, failure));
    }

    @Override
    public void close() {}
  }
}
