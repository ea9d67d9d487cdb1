package dev.cairn.benchmarks.model;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.cli.bench.CairnStore;
import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Driver;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.unit.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gives one key a twentieth of the gets from some moment on, and times until it is listed as hot.
 */
final class Flagging implements Store {
  private static final int ROUNDS = 5;
  private static final Duration RUN = Duration.ofSeconds(5);

  private final Cairn cairn;
  private final Store store;
  private volatile byte @Nullable [] favourite;

  Flagging(Cairn cairn) {
    this.cairn = cairn;
    this.store = new CairnStore(cairn);
  }

  String measure(Dataset dataset, Terminal terminal) throws InterruptedException {
    Driver driver = new Driver(this, dataset, terminal);
    driver.load();
    driver.warmUp(List.of(Workload.GET256), Duration.ofSeconds(10));
    List<Long> millis = new ArrayList<>();
    int uniform = cairn.admin().hotKeys().keys().size();
    for (int round = 0; round < ROUNDS; round++) {
      byte[] key = dataset.key(round);
      CompletableFuture<Long> flagged =
          CompletableFuture.supplyAsync(
              () -> favour(key), CompletableFuture.delayedExecutor(2, SECONDS));
      driver.run(Workload.GET256, RUN);
      millis.add(flagged.join());
    }
    return "uniform gets flag "
        + Text.count(uniform, "key")
        + "; one that takes 5% is listed after "
        + millis
        + " ms";
  }

  @Override
  public void get(byte[] key, Answer answer) {
    byte[] hot = favourite;
    store.get(hot != null && ThreadLocalRandom.current().nextInt(20) == 0 ? hot : key, answer);
  }

  @Override
  public void put(byte[] key, byte[] value, Answer answer) {
    store.put(key, value, answer);
  }

  @Override
  public void close() {
    store.close();
  }

  private long favour(byte[] key) {
    long startNanos = System.nanoTime();
    favourite = key;
    while (cairn.admin().hotKeys().keys().stream()
        .noneMatch(hot -> Arrays.equals(hot.key(), key))) {
      if (System.nanoTime() - startNanos > RUN.toNanos()) {
        throw new Failure(Exit.FAILED, "the key was never listed as hot");
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
    }
    favourite = null;
    return NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }
}
