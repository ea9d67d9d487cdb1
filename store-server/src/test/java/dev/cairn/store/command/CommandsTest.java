package dev.cairn.store.command;

import static dev.cairn.store.storage.TestShard.bytes;
import static dev.cairn.store.storage.TestShard.put;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Position;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.storage.TestShard;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private record Held(String value, long version, long expiresAtMillis) {}

  private static final List<String> KEYS =
      List.of("", "a", "a\0", "a\0b", "ab", "b", "{a}1", "{a}2", "{a}\0");

  @AutoClose private TestShard shard;
  private final Map<String, Held> model = new HashMap<>();
  private long lastVersion;

  @BeforeEach
  void create(@TempDir Path directory) {
    shard = new TestShard(directory);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void behavesLikeAMapWithExpiry(long seed) {
    Random random = new Random(seed);
    Garbage garbage = new Garbage();
    shard.write(new Write.Put(2, bytes("a"), bytes("another namespace"), Write.ANY, null));
    for (int step = 0; step < 1_500; step++) {
      shard.nowMillis += random.nextInt(4);
      model
          .values()
          .removeIf(held -> held.expiresAtMillis != 0 && held.expiresAtMillis <= shard.nowMillis);
      writeSomething(random, KEYS.get(random.nextInt(KEYS.size())));
      if (random.nextInt(10) == 0) {
        sweep(garbage);
      }
      String key = KEYS.get(random.nextInt(KEYS.size()));
      assertThat(held(shard.get(1, bytes(key)))).isEqualTo(model.get(key));
      Map<String, Held> matching = new HashMap<>(model);
      matching.keySet().removeIf(other -> !other.startsWith(key));
      assertThat(scan(key, 1 + random.nextInt(3))).isEqualTo(matching);
    }
    shard.nowMillis += Retries.KEEP_MILLIS + 100;
    model.values().removeIf(held -> held.expiresAtMillis != 0);
    sweep(garbage);
    assertThat(shard.stored())
        .as("the items, the other namespace's and the state")
        .hasSize(model.size() + 2);
    assertThat(shard.data.state().expiringKeys()).isZero();
  }

  @Test
  void aCounterRefusesToOverflow() {
    assertThat(add("up", Long.MAX_VALUE)).isEqualTo(new Result.Counted(Long.MAX_VALUE, true));
    assertThat(add("up", 1)).isEqualTo(new Result.Counted(Long.MAX_VALUE, false));
    assertThat(add("down", Long.MIN_VALUE)).isEqualTo(new Result.Counted(Long.MIN_VALUE, true));
    assertThat(add("down", -1)).isEqualTo(new Result.Counted(Long.MIN_VALUE, false));
    assertThat(add("down", 0)).isEqualTo(new Result.Counted(Long.MIN_VALUE, true));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "+1", "01", "-0", " 1", "1.0", "1\n", "٣", "9223372036854775808"})
  void aCounterLeavesOtherTextAlone(String text) {
    shard.write(put("k", text));
    assertThat(add("k", 1)).isEqualTo(new Result.NotANumber());
    assertThat(shard.text("k")).isEqualTo(text);
  }

  @Test
  void anExpiredKeyStaysSoUnderALeaderWhoseClockIsBehind() {
    shard.write(new Write.Put(1, bytes("k"), bytes("v"), Write.ANY, new Expiry.After(10)));
    Reading reading = new Reading(shard.nowMillis + 10);
    assertThat(shard.get(1, bytes("k"), reading)).isInstanceOf(Result.Found.class);
    assertThat(reading.sawDueKey()).isTrue();

    shard.apply(new Step.Batches(shard.nowMillis + 10, List.of(), false));
    shard.apply(new Step.Batches(shard.nowMillis, List.of(), false));
    assertThat(shard.text("k")).isNull();
  }

  @Test
  void aSweepSparesAKeyThatWasRenewedAfterItWasFound() {
    shard.write(put("k", "renewed"));
    shard.apply(
        new Step.Sweep(shard.nowMillis + 100, List.of(new Step.Name(1, bytes("k"))), List.of()));
    assertThat(shard.text("k")).isEqualTo("renewed");
  }

  private Result add(String key, long delta) {
    return shard.write(
        new Write.Add(1, bytes(key), delta, 0, Long.MIN_VALUE, Long.MAX_VALUE, null));
  }

  private void writeSomething(Random random, String key) {
    Held old = model.get(key);
    long version = old == null ? 0 : old.version;
    long expected =
        new long[] {Write.ANY, Write.ANY, Write.ABSENT, version + 1, version}[random.nextInt(5)];
    boolean met = expected == Write.ANY || expected == (old == null ? Write.ABSENT : version);
    long life = 1L + random.nextInt(40);
    int kind = random.nextInt(4);
    Expiry expiry =
        new Expiry[] {
              null, new Expiry.Keep(), new Expiry.After(life), new Expiry.At(shard.nowMillis + life)
            }
            [kind];
    long expiresAt =
        kind >= 2 ? shard.nowMillis + life : kind == 1 && old != null ? old.expiresAtMillis : 0;
    switch (random.nextInt(5)) {
      case 0, 1 -> {
        String value = random.nextBoolean() ? "" : "" + random.nextInt(9);
        Result result = shard.write(new Write.Put(1, bytes(key), bytes(value), expected, expiry));
        assertThat(result)
            .isEqualTo(met ? changed(key, value, expiresAt) : new Result.Conflict(version));
      }
      case 2 -> {
        Result result = shard.write(new Write.Delete(1, bytes(key), expected));
        assertThat(result)
            .isInstanceOf(
                !met
                    ? Result.Conflict.class
                    : model.remove(key) == null ? Result.Missing.class : Result.Written.class);
      }
      case 3 -> {
        Result result = shard.write(new Write.Expire(1, bytes(key), expiry));
        assertThat(result)
            .isEqualTo(old == null ? new Result.Missing() : changed(key, old.value, expiresAt));
      }
      default -> {
        long delta = random.nextInt(-4, 5);
        Result result = shard.write(new Write.Add(1, bytes(key), delta, 3, 0, 9, expiry));
        if (old != null && old.value.isEmpty()) {
          assertThat(result).isEqualTo(new Result.NotANumber());
          return;
        }
        long before = old == null ? 3 : Long.parseLong(old.value);
        boolean within = before + delta >= 0 && before + delta <= 9;
        assertThat(result).isEqualTo(new Result.Counted(within ? before + delta : before, within));
        if (within) {
          changed(key, "" + (before + delta), expiresAt);
        }
      }
    }
  }

  private Result changed(String key, String value, long expiresAtMillis) {
    long version = shard.data.state().lastVersion();
    assertThat(version).isGreaterThan(lastVersion);
    lastVersion = version;
    model.put(key, new Held(value, version, expiresAtMillis));
    return new Result.Written(version, expiresAtMillis);
  }

  private void sweep(Garbage garbage) {
    try (ShardData.Frozen frozen = shard.data.freeze()) {
      shard.apply(garbage.search(frozen.state(), frozen.stored(), shard.nowMillis));
    }
  }

  private Map<String, Held> scan(String prefix, int limit) {
    Map<String, Held> all = new HashMap<>();
    try (ShardData.Frozen frozen = shard.data.freeze()) {
      for (Position from = Position.startOf(0); from != null; ) {
        Result.Page page =
            new Reading(0)
                .scan(
                    new Read.Scan(1, bytes(prefix), from, limit), frozen.state(), frozen.stored());
        assertThat(page.rows()).hasSizeLessThanOrEqualTo(limit);
        page.rows()
            .forEach(
                row ->
                    assertThat(all.put(new String(row.key(), UTF_8), held(row.found()))).isNull());
        from = page.next();
      }
    }
    return all;
  }

  private static Held held(Result result) {
    return result instanceof Result.Found found
        ? new Held(new String(found.value(), UTF_8), found.version(), found.expiresAtMillis())
        : null;
  }
}
