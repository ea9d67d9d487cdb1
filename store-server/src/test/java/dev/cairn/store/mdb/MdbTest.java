package dev.cairn.store.mdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.store.engine.Key;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MdbTest {
  private static final int ITEM_BYTES = Mdb.OVERHEAD_BYTES + 4 + 100;

  @ParameterizedTest
  @ValueSource(ints = {2_000, 200_000, Integer.MAX_VALUE})
  void holdsOnlyTheLatestValuesAndAllThatFit(int capacityBytes) {
    Random random = new Random(capacityBytes);
    Mdb cache = new Mdb(capacityBytes);
    Map<Integer, byte[]> model = new HashMap<>();
    for (int step = 0; step < 200_000; step++) {
      int number = random.nextInt(20_000);
      byte[] value = new byte[random.nextInt(3) * 50];
      random.nextBytes(value);
      if (step % 20_000 == 0) {
        cache.evict(key -> numberOf(key) % 3 == 0);
        model.keySet().removeIf(key -> key % 3 == 0);
      } else if (step % 3 == 0) {
        cache.fill(key(number), value);
        model.put(number, value);
      } else if (step % 3 == 1) {
        cache.refresh(key(number), value);
        model.replace(number, value);
      } else {
        byte[] found = cache.get(key(number));
        if (found != null || capacityBytes == Integer.MAX_VALUE) {
          assertThat(found).isEqualTo(model.get(number));
        }
      }
    }
    assertThat(
            model.keySet().stream()
                .map(number -> cache.get(key(number)))
                .filter(Objects::nonNull)
                .mapToLong(value -> ITEM_BYTES - 100 + value.length)
                .sum())
        .isBetween(Math.min(capacityBytes / 2L, 1_000_000), (long) capacityBytes);
  }

  @Test
  void aScanPushesOutNothingThatIsInUseAndWhatKeepsComingBackGetsIn() {
    Mdb cache = new Mdb(1_000 * ITEM_BYTES);
    IntStream.range(0, 2 * 800).forEach(number -> read(cache, number / 2));
    IntStream.range(10_000, 60_000).forEach(number -> read(cache, number));
    assertThat(IntStream.range(0, 800)).allMatch(number -> read(cache, number));
    for (int round = 0; round < 30; round++) {
      IntStream.range(1_000, 1_400).forEach(number -> read(cache, number));
    }
    assertThat(IntStream.range(1_000, 1_400).filter(number -> read(cache, number)).count())
        .isGreaterThan(380);
  }

  @Test
  void aRingFindsKeysWithEqualTagsWhereverItsHeadIs() {
    HotRing ring = new HotRing();
    Random random = new Random(1);
    Map<Integer, CacheItem> model = new HashMap<>();
    for (int step = 0; step < 50_000; step++) {
      int number = random.nextInt(40);
      int tag = (number % 5 - 2) << 20;
      CacheItem item = model.get(number);
      assertThat(ring.get(tag, key(number).bytes())).isEqualTo(item == null ? null : item.value());
      if (step % 20 == 0 && item == null) {
        model.put(number, new CacheItem(tag, key(number).bytes(), key(step).bytes()));
        ring.add(model.get(number));
      } else if (step % 20 == 0) {
        ring.remove(model.remove(number));
      }
    }
  }

  /** Each writer has keys of its own, as each shard does. Values are a version, over and over. */
  @ParameterizedTest
  @ValueSource(ints = {20_000, Integer.MAX_VALUE})
  void readersSeeNoTornOrOldValueWhileOthersWriteGrowAndEvict(int capacityBytes) {
    Mdb cache = new Mdb(capacityBytes);
    AtomicIntegerArray written = new AtomicIntegerArray(8);
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      CompletableFuture<?> writers =
          CompletableFuture.allOf(
              IntStream.range(0, 2)
                  .mapToObj(writer ->
                      CompletableFuture.runAsync(
                          () -> {
                            for (int version = 1; version <= 150_000; version++) {
                              int number = 2 * (version % 4) + writer;
                              ByteBuffer value =
                                  ByteBuffer.allocate(version / 64 % 2 == 0 ? 1_024 : 512);
                              while (value.hasRemaining()) {
                                value.putInt(version);
                              }
                              if (version % 3 == 0) {
                                cache.fill(key(number), value.array());
                              } else {
                                cache.refresh(key(number), value.array());
                              }
                              written.set(number, version);
                              cache.fill(key(100 + 2 * version + writer), new byte[8]);
                            }
                          },
                          threads))
                  .toArray(CompletableFuture<?>[]::new));
      List<CompletableFuture<Long>> readers =
          Stream.generate(() ->
                  CompletableFuture.supplyAsync(
                      () -> {
                        long hits = 0;
                        for (int number = 0;
                            !writers.isDone();
                            number = (number + 1) % written.length()) {
                          int atLeast = written.get(number);
                          byte[] value = cache.get(key(number));
                          if (value != null) {
                            hits++;
                            assertThat(ByteBuffer.wrap(value).getInt())
                                .isGreaterThanOrEqualTo(atLeast);
                            assertThat(
                                    Arrays.mismatch(
                                        value, 0, value.length - 4, value, 4, value.length))
                                .isNegative();
                          }
                        }
                        return hits;
                      },
                      threads))
              .limit(2)
              .toList();
      writers.join();
      assertThat(readers.stream().mapToLong(CompletableFuture::join).sum()).isPositive();
    }
  }

  @Test
  void aValueThatGrowsTooLargeLeavesAndPushesOutNoOther() {
    Mdb cache = new Mdb(100 * ITEM_BYTES);
    IntStream.range(0, 50).forEach(number -> read(cache, number));

    cache.refresh(key(49), new byte[99 * ITEM_BYTES]);

    assertThat(cache.get(key(49))).isNull();
    assertThat(IntStream.range(0, 49)).allMatch(number -> cache.get(key(number)) != null);
  }

  private static boolean read(Mdb cache, int number) {
    boolean hit = cache.get(key(number)) != null;
    if (!hit) {
      cache.fill(key(number), new byte[100]);
    }
    return hit;
  }

  private static Key key(int number) {
    return new Key(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
  }

  private static int numberOf(Key key) {
    return ByteBuffer.wrap(key.bytes()).getInt();
  }
}
