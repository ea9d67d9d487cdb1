package dev.cairn.store.storage;

import static dev.cairn.store.storage.TestShard.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cairn.store.command.ShardState;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShardDataTest {
  @TempDir Path directory;

  @Test
  void readersNeverSeeAKeyGoBackOrHalfAnEntry() throws Exception {
    int keys = 16;
    ExecutorService threads = Executors.newCachedThreadPool();
    try (TestShard shard = new TestShard(directory, TestShard.WHOLE, threads)) {
      IntConsumer writeAll =
          round ->
              shard.write(
                  IntStream.range(0, keys).mapToObj(key -> put("k" + key, "" + round)).toList());
      writeAll.accept(0);
      AtomicInteger acknowledged = new AtomicInteger();
      AtomicBoolean done = new AtomicBoolean();
      Callable<Integer> reader =
          () -> {
            int newest = 0;
            while (!done.get()) {
              int floor = Math.max(newest, acknowledged.get());
              newest =
                  Integer.parseInt(shard.text("k" + ThreadLocalRandom.current().nextInt(keys)));
              assertThat(newest).isGreaterThanOrEqualTo(floor);
            }
            return newest;
          };
      List<Future<Integer>> readers =
          List.of(threads.submit(reader), threads.submit(reader), threads.submit(reader));
      for (int round = 1; round <= 5_000; round++) {
        writeAll.accept(round);
        acknowledged.set(round);
      }
      done.set(true);
      for (Future<Integer> each : readers) {
        assertThat(each.get()).isPositive();
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void theStoredIndexIsThatOfTheStoredData() {
    try (TestShard shard = new TestShard(directory)) {
      shard.write(put("k", "persisted"));
      shard.data.persist();
      shard.write(put("k", "only gathered"));
    }
    try (TestShard shard = new TestShard(directory)) {
      assertThat(shard.data.state().appliedIndex()).isEqualTo(ShardState.FOUNDED + 1);
      assertThat(shard.text("k")).isEqualTo("persisted");
    }
  }

  @Test
  void aDrainAfterAFailedReplacementStoresNoIndexWithoutItsData() {
    try (TestShard shard = new TestShard(directory)) {
      shard.write(put("k", "persisted"));
      shard.data.persist();
      shard.write(put("k", "only gathered"));
      assertThatIllegalStateException()
          .isThrownBy(() ->
              shard.data.replace(() -> {
                throw new IllegalStateException("the disk has failed");
              }));
      shard.data.persist();
    }
    try (TestShard shard = new TestShard(directory)) {
      assertThat(shard.data.state().appliedIndex()).isEqualTo(ShardState.FOUNDED + 1);
    }
  }
}
