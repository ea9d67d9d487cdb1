package dev.cairn.store.collection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Function.identity;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.command.Account;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Reading;
import dev.cairn.store.command.Step;
import dev.cairn.store.engine.Engine;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.shard.KeptBookmarks;
import dev.cairn.store.storage.TestShard;
import dev.cairn.store.verb.Bookmarks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists and sorted sets of many levels, against plain ones, and what their commands cost. */
class TreesTest {
  @AutoClose private TestShard shard;

  @BeforeEach
  void create(@TempDir Path directory) {
    shard = new TestShard(directory);
    shard.use(false, Map.of(NamespaceSetting.QUOTA, 1L << 30));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aListBehavesLikeAnArray(int seed) {
    Random random = new Random(seed);
    List<String> model = new ArrayList<>();
    int largest = 0;
    for (int step = 0; step < 500; step++) {
      List<String> values =
          Stream.generate(() -> word(random, 5_000)).limit(random.nextInt(1, 120)).toList();
      int at = random.nextInt(model.size() + 1);
      switch (at == model.size() ? 0 : random.nextInt(12)) {
        case 0, 1, 2 -> {
          run("RPUSH k", values);
          model.addAll(values);
        }
        case 3, 4 -> {
          run("LPUSH k", values);
          values.forEach(value -> model.add(0, value));
        }
        case 5 -> {
          run("LSET k " + at, values.subList(0, 1));
          model.set(at, values.get(0));
        }
        case 6 -> {
          run("LINSERT k BEFORE", List.of(model.get(at), values.get(0)));
          model.add(model.indexOf(model.get(at)), values.get(0));
        }
        case 7, 8 -> {
          String value = model.get(at);
          run("LREM k 0", List.of(value));
          model.removeIf(value::equals);
        }
        case 9 -> {
          run("LPOP k " + values.size());
          model.subList(0, Math.min(values.size(), model.size())).clear();
        }
        case 10 -> {
          run("RPOP k " + values.size());
          model.subList(Math.max(0, model.size() - values.size()), model.size()).clear();
        }
        default -> {
          int kept = model.size() - random.nextInt(1 + (model.size() - at) / 4);
          run("LTRIM k " + at / 8 + " " + (kept - 1));
          model.subList(kept, model.size()).clear();
          model.subList(0, at / 8).clear();
        }
      }
      largest = Math.max(largest, model.size());
      int from = random.nextInt(model.size() + 1);
      assertThat(words("LRANGE k " + from + " " + (from + 49)))
          .as("step %d", step)
          .isEqualTo(model.subList(from, Math.min(model.size(), from + 50)));
    }
    assertThat(words("LRANGE k 0 -1")).isEqualTo(model);
    assertThat(largest).isGreaterThan(1_000);
    assertThat(shard.data.state().account(shard.namespace).bytes())
        .isEqualTo(1 + model.stream().mapToLong(value -> 6 + value.length()).sum());
    run("LTRIM k 1 0");
    assertNothingIsLeft();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aSortedSetBehavesLikeATreeSet(int seed) {
    Random random = new Random(seed);
    Map<String, Integer> scores = new HashMap<>();
    List<String> ranked = new ArrayList<>();
    for (int step = 0; step < 250; step++) {
      int at = random.nextInt(ranked.size() + 1);
      List<String> some = ranked.subList(at, Math.min(ranked.size(), at + random.nextInt(1, 100)));
      if (some.isEmpty() || random.nextInt(3) > 0) {
        List<String> pairs = new ArrayList<>();
        for (int i = random.nextInt(60); i >= 0; i--) {
          String member = word(random, Limits.MAX_KEY_BYTES - 10);
          scores.put(member, random.nextInt(-50, 50));
          pairs.addAll(List.of("" + scores.get(member), member));
        }
        run("ZADD k", pairs);
      } else {
        assertThat(
                (random.nextBoolean()
                        ? run("ZREM k", some)
                        : run("ZREMRANGEBYRANK k " + at + " " + (at + some.size() - 1)))
                    .number())
            .isEqualTo(some.size());
        some.forEach(scores::remove);
      }
      ranked =
          scores.keySet().stream()
              .sorted(Comparator.<String>comparingInt(scores::get).thenComparing(identity()))
              .toList();
      if (at < ranked.size()) {
        assertThat(run("ZRANK k", List.of(ranked.get(at))).number())
            .as("step %d", step)
            .isEqualTo(at);
      }
      assertThat(run("ZCOUNT k (-9 20").number())
          .isEqualTo(scores.values().stream().filter(score -> score > -9 && score <= 20).count());
    }
    assertThat(words("ZRANGE k 0 -1")).isEqualTo(ranked).hasSizeGreaterThan(300);
    assertThat(words("ZREVRANGE k 0 99"))
        .containsExactlyInAnyOrderElementsOf(ranked.subList(ranked.size() - 100, ranked.size()));
    run("ZREM k", ranked);
    assertNothingIsLeft();
  }

  @Test
  void costFollowsWhatIsTouched() {
    List<String> many = IntStream.range(0, 50_000).mapToObj(Integer::toString).toList();
    run("RPUSH list", many);
    run("SADD set", many);
    run("ZADD sorted", many.stream().flatMap(member -> Stream.of(member, member)).toList());

    for (String command :
        List.of(
            "LSET list 25000 x",
            "LPOP list",
            "SPOP set",
            "ZINCRBY sorted 7 25000",
            "RENAME list {list}2",
            "DEL sorted")) {
      Applied applied =
          shard.apply(
              Step.Batches.of(
                  shard.nowMillis,
                  List.of(
                      shard.numbered(
                          List.of(Write.Execute.of(statement(command, List.of()), false)), 0))));
      assertThat(applied.changes().values().stream().mapToInt(value -> value.length).sum())
          .as(command)
          .isBetween(1, 30_000);
    }
  }

  @Test
  void aScanThatLosesItsPlaceStartsOverAndMissesNothing() {
    List<String> members = IntStream.range(0, 1_000).mapToObj(Integer::toString).toList();
    run("SADD k", members);
    Set<String> seen = new HashSet<>();
    String cursor = "0";
    int pages = 0;
    do {
      RespReader page = run("SSCAN k " + cursor);
      page.number();
      cursor = new String(page.bulk(), UTF_8);
      seen.addAll(page.list(1, each -> new String(each.bulk(), UTF_8)));
      shard.bookmarks = ++pages == 3 ? new KeptBookmarks() : shard.bookmarks;
    } while (!cursor.equals("0"));

    assertThat(pages).isEqualTo(3 + 8);
    assertThat(seen).hasSameSizeAs(members);
  }

  @Test
  void fieldsGoOnExpiringAfterARenameOrACopyAndLeaveNothingBehind() {
    run("HSET k brief 1 lasting 2");
    run("HPEXPIRE k 10 FIELDS 1 brief");
    run("RENAME k {k}renamed");
    run("COPY {k}renamed {k}copy");
    run("SADD {k}set", IntStream.range(0, 3_000).mapToObj(Integer::toString).toList());
    run("RENAME {k}copy {k}set");
    shard.nowMillis += 10;
    shard.sweep();

    for (String key : List.of("{k}renamed", "{k}set")) {
      assertThat(words("HKEYS " + key)).containsExactly("lasting");
      assertThat(run("HLEN " + key).number()).isOne();
      run("HDEL " + key + " lasting");
    }
    assertNothingIsLeft();
  }

  @Test
  void aHashEndsWithItsLastFieldBeforeAnySweep() {
    run("HSET k f 1");
    run("HPEXPIRE k 10 FIELDS 1 f");
    shard.nowMillis += 10;

    assertThat(run("LPUSH k x").number()).isOne();
  }

  @Test
  void aSampleOfALargeHashComesFromAllOverIt() {
    run(
        "HSET k",
        IntStream.range(10_000, 20_000).boxed().flatMap(i -> Stream.of("f" + i, "")).toList());

    assertThat(
            IntStream.range(0, 200)
                .mapToObj(_ -> new String(run("HRANDFIELD k").bulk(), UTF_8).charAt(2))
                .distinct())
        .hasSizeGreaterThan(7);
    assertThat(words("HRANDFIELD k 500")).hasSize(500).doesNotHaveDuplicates();
  }

  @Test
  void smallCommandsCannotStoreOrWorkWithoutBound() {
    run("HSET k f", List.of("x".repeat(Limits.MAX_VALUE_BYTES)));
    run("SADD set", IntStream.range(0, 1_000).mapToObj(i -> "a".repeat(8_000) + i).toList());

    assertThat(
            shard.write(
                Write.Execute.of(
                    statement("HEXPIRE k 60 FIELDS 100000", Collections.nCopies(100_000, "f")),
                    false)))
        .isEqualTo(new Result.Refused(Refusal.WRITES_TOO_MUCH));
    assertThat(
            shard.write(
                Write.Execute.of(
                    statement("SSCAN set 0 MATCH " + "b?".repeat(500), List.of()), false)))
        .isEqualTo(new Result.Refused(Refusal.WORKS_TOO_MUCH));
  }

  @Test
  void aSubKeyReadThatARenameOvertakesGivesNothingOfTheNewKey() {
    run("HSET k f old");
    Engine overtaken =
        overtakenBy(() -> {
          if (run("EXISTS k").number() == 1) {
            run("RENAME k {k}2");
            run("HSET {k}2 f new");
          }
        });

    assertThat(
            reading()
                .answer(new Read.Get(TestShard.bytes("k"), TestShard.bytes("f"), false), overtaken))
        .isEqualTo(new Result.Missing());
  }

  @Test
  void aRefusalTakesBackTheWholeTransaction() {
    var both =
        new Write.Execute(
            List.of(
                statement("RPUSH k a", List.of()),
                statement("SADD {k}set", List.of("x".repeat(Limits.MAX_KEY_BYTES + 1)))),
            List.of(),
            false);

    assertThat(shard.write(both)).isEqualTo(new Result.Refused(Refusal.NAME_TOO_LARGE));
    assertNothingIsLeft();
  }

  /** Every look at the trees is followed by a write that moves all their elements along. */
  @Test
  void aReadThatWritesOvertakeSeesOneMoment() {
    run("RPUSH k", IntStream.range(0, 2_000).mapToObj(Integer::toString).toList());
    Engine overtaken =
        overtakenBy(() -> IntStream.range(0, 150).forEach(_ -> run("LMOVE k k LEFT RIGHT")));

    Result result =
        reading().answer(new Read.Query(statement("LRANGE k 0 -1", List.of()), false), overtaken);

    assertThat(reply(result).list(1, each -> new String(each.bulk(), UTF_8)))
        .isEqualTo(words("LRANGE k 0 -1"));
  }

  private Engine overtakenBy(Runnable writes) {
    return new Engine() {
      @Override
      public byte[] get(Key key) {
        byte[] value = shard.data.get(key);
        writes.run();
        return value;
      }

      @Override
      public <T> T look(Function<Ordered, T> reader) {
        return shard.data.look(reader);
      }
    };
  }

  private Reading reading() {
    return new Reading(
        shard.data.state(), shard.data.state().tenant(shard.namespace), 0, Bookmarks.NONE);
  }

  private void assertNothingIsLeft() {
    shard.sweep();
    assertThat(shard.stored()).as("the state and the retry record").hasSize(2);
    assertThat(shard.data.state().account(shard.namespace)).isEqualTo(new Account(0, 0, true));
  }

  /** Mostly short and often repeated, but some are larger than a node. */
  private static String word(Random random, int maxLength) {
    return random.nextInt(3_000)
        + (random.nextInt(40) == 0 ? "x".repeat(random.nextInt(maxLength)) : "");
  }

  private List<String> words(String command) {
    return run(command).list(1, each -> new String(each.bulk(), UTF_8));
  }

  private RespReader run(String command) {
    return run(command, List.of());
  }

  private RespReader run(String command, List<String> more) {
    Statement statement = statement(command, more);
    return reply(
        statement.verb().effect() == Verb.Effect.READS
            ? shard.read(new Read.Query(statement, false))
            : shard.write(Write.Execute.of(statement, false)));
  }

  private static RespReader reply(Result result) {
    assertThat(result).isInstanceOf(Result.Answered.class);
    RespReader reply = new RespReader(((Result.Answered) result).replies().get(0));
    assertThat(reply.isError()).isFalse();
    return reply;
  }

  private static Statement statement(String command, List<String> more) {
    List<String> words = List.of(command.split(" ", -1));
    return Statement.of(
        Verb.valueOf(words.get(0)),
        Stream.concat(words.stream().skip(1), more.stream()).map(TestShard::bytes).toList());
  }
}
