package dev.cairn.store.command;

import static dev.cairn.store.storage.TestShard.bytes;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.data.Position;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.store.cache.CacheSpace;
import dev.cairn.store.storage.TestShard;
import dev.cairn.store.verb.Bookmarks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random commands against a plain model, on both engines. */
class ModelTest {
  private static final List<String> KEYS = List.of("", "a", "a\0", "ab", "{a}1", "{a}2", "{a}\0");
  private static final List<String> SUB_KEYS = List.of("", "x", "x\0", "xy", "y");

  enum Setup {
    LDB,
    LDB_WITH_QUOTA_AND_FEED,
    MDB
  }

  @AutoClose private TestShard shard;
  private final Model model = new Model();
  private Random random;
  private CacheSpace cache;
  private long incarnation;
  private long lastVersion;

  @BeforeEach
  void create(@TempDir Path directory) {
    shard = new TestShard(directory);
    shard.write(TestShard.put("a", "another namespace"));
  }

  static Stream<Object[]> runs() {
    return Stream.of(Setup.values())
        .flatMap(setup -> LongStream.range(0, 3).mapToObj(seed -> new Object[] {setup, seed}));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void behavesLikeTheModel(Setup setup, long seed) {
    random = new Random(seed);
    shard.use(
        setup == Setup.MDB,
        setup == Setup.LDB_WITH_QUOTA_AND_FEED
            ? Map.of(NamespaceSetting.QUOTA, 1L << 30, NamespaceSetting.CHANGES, 1L << 40)
            : Map.of());
    if (setup == Setup.MDB) {
      cache =
          new CacheSpace(
              shard.data.state(), shard.namespace, shard.nowMillis, () -> 1 << 30, _ -> {});
      incarnation =
          ((Reply.Forgotten)
                  cache.write(
                      shard.numbered(List.of(TestShard.put("a", "")), 0),
                      shard.data.state(),
                      shard.nowMillis))
              .incarnation();
    }
    for (int step = 0; step < 2_000; step++) {
      shard.nowMillis += random.nextInt(4);
      // A key whose sub-keys have all expired ends with the sweep that finds the last of them.
      if (model.advanceTo(shard.nowMillis) || random.nextInt(20) == 0) {
        sweep();
      }
      Write write = random.nextInt(6) == 0 ? batch() : anyWrite(pick(KEYS));
      assertThat(describe(write(write)))
          .as("step %d: %s", step, write)
          .isEqualTo(model.apply(write));
      if (model.lostLastSubKey) {
        sweep();
      }
      checkReads(pick(KEYS));
    }
    sweep();
    if (setup != Setup.LDB) {
      assertThat(
              cache == null
                  ? shard.data.state().account(shard.namespace).bytes()
                  : ((Result.Usage) read(new Read.Usage(0, 0))).bytes())
          .isEqualTo(model.bytes());
    }
    if (setup == Setup.LDB_WITH_QUOTA_AND_FEED) {
      checkFeed();
    } else if (setup == Setup.LDB) {
      checkNothingIsLeft();
    }
  }

  private void checkNothingIsLeft() {
    KEYS.forEach(key -> write(new Write.Delete(bytes(key), null, Write.ANY)));
    shard.nowMillis += Retries.KEEP_MILLIS + 100;
    sweep();
    assertThat(shard.stored()).as("the other namespace's key, and the state").hasSize(2);
    assertThat(shard.data.state().account(shard.namespace).looseEnds()).isZero();
  }

  /** The feed alone gives every value that is there. */
  private void checkFeed() {
    ShardState state = shard.data.state();
    var all = new Read.Changes(0, new byte[0], false, state.info().slots(), 0, state.lastVersion());
    var page =
        (Result.Changes)
            shard.data.look(stored ->
                new FeedReading(all, state.tenant(shard.namespace).feed(), state.info().slots())
                    .bySlot(stored, state.lastVersion()));
    Map<List<String>, String> replayed = new HashMap<>();
    for (KeyChange change : page.changes()) {
      List<String> name = Arrays.asList(Model.text(change.key()), Model.text(change.subKey()));
      if (change.kind() != KeyChange.Kind.TOUCH) {
        replayed
            .keySet()
            .removeIf(other ->
                change.subKey() == null ? other.get(0).equals(name.get(0)) : other.equals(name));
        Optional.ofNullable(change.value())
            .ifPresent(value -> replayed.put(name, Model.text(value)));
      }
    }
    Map<List<String>, String> expected = new HashMap<>();
    model.keys.forEach((key, node) -> {
      if (node.subKeys() != null) {
        node.subKeys()
            .forEach((subKey, sub) -> expected.put(Arrays.asList(key, subKey), sub.value()));
      } else if (!node.hidden()) {
        expected.put(Arrays.asList(key, null), node.value());
      }
    });
    assertThat(page.nextSlot()).isEqualTo(Slots.COUNT);
    assertThat(replayed).isEqualTo(expected);
  }

  private void checkReads(String key) {
    Model.Node node = model.keys.get(key);
    boolean evenHidden = random.nextBoolean();
    assertThat(withExpiry(read(new Read.Get(bytes(key), null, evenHidden))))
        .isEqualTo(
            node != null && node.subKeys() != null
                ? "refused HAS_SUB_KEYS"
                : withExpiry(node == null || (node.hidden() && !evenHidden) ? null : node));
    assertThat(scan(key))
        .isEqualTo(
            model.keys.entrySet().stream()
                .filter(other -> other.getKey().startsWith(key) && !other.getValue().hidden())
                .collect(
                    toMap(
                        Map.Entry::getKey,
                        other -> requireNonNullElse(other.getValue().value(), "(sub-keys)"))));
    if (node != null && !node.hidden() && node.subKeys() == null) {
      assertThat(count(key)).startsWith("-WRONGTYPE");
      return;
    }
    NavigableMap<String, Model.Node> subKeys =
        node == null || node.hidden() ? new TreeMap<>() : node.subKeys();
    String subKey = pick(SUB_KEYS);
    assertThat(withExpiry(read(new Read.Get(bytes(key), bytes(subKey), false))))
        .isEqualTo(withExpiry(subKeys.get(subKey)));
    assertThat(count(key)).isEqualTo(":" + subKeys.size() + "\r\n");
    SubRange range = anyRange();
    boolean reversed = random.nextBoolean();
    assertThat(range(key, range, reversed))
        .isEqualTo(
            (reversed ? subKeys.descendingKeySet() : subKeys.keySet())
                .stream().filter(name -> Model.within(range, name)).toList());
  }

  private String count(String key) {
    return Model.text(
        ((Result.Answered)
                read(new Read.Query(Statement.of(Verb.HLEN, List.of(bytes(key))), false)))
            .replies()
            .get(0));
  }

  private Map<String, String> scan(String prefix) {
    Map<String, String> all = new HashMap<>();
    for (Position from = Position.startOf(0); from != null; ) {
      Result.Page page =
          (Result.Page) read(new Read.Scan(bytes(prefix), from, 1 + random.nextInt(3), false));
      page.rows()
          .forEach(row ->
              assertThat(
                      all.put(
                          Model.text(row.key()),
                          row.collection() != null
                              ? "(sub-keys)"
                              : Model.text(row.found().value())))
                  .isNull());
      from = page.next();
    }
    return all;
  }

  private List<String> range(String key, SubRange whole, boolean reversed) {
    List<String> all = new ArrayList<>();
    for (SubRange rest = whole; rest != null; ) {
      Result.Page page =
          (Result.Page)
              read(
                  new Read.Range(
                      bytes(key), rest, reversed, 1 + random.nextInt(3), random.nextBoolean()));
      page.rows().forEach(row -> all.add(Model.text(row.key())));
      rest =
          page.next() == null
              ? null
              : reversed
                  ? new SubRange(rest.from(), page.next().key())
                  : new SubRange(page.next().key(), rest.before());
    }
    return all;
  }

  private Write batch() {
    return new Write.Batch(
        Stream.generate(() -> step(pick(KEYS.subList(4, KEYS.size())), false))
            .limit(random.nextInt(1, 5))
            .toList());
  }

  private Write anyWrite(String key) {
    return switch (random.nextInt(16)) {
      case 0 -> new Write.Swap(bytes(key), anyValue(), anyExpiry());
      case 1 -> new Write.Touch(bytes(key), anyExpiry());
      case 2 -> new Write.DeleteRange(bytes(key), anyRange());
      default -> step(key, true);
    };
  }

  private Write step(String name, boolean alone) {
    byte[] key = bytes(name);
    byte[] subKey = random.nextInt(3) == 0 ? null : bytes(pick(SUB_KEYS));
    long current =
        alone && read(new Read.Get(key, subKey, false)) instanceof Result.Found found
            ? found.version()
            : 1;
    long expected = pick(List.of(Write.ANY, Write.ANY, Write.ANY, Write.ABSENT, 1L, current));
    return switch (random.nextInt(12)) {
      case 0, 1, 2, 3 -> new Write.Put(key, subKey, anyValue(), expected, anyExpiry());
      case 4, 5 -> new Write.Delete(key, subKey, expected);
      case 6 -> new Write.Expire(key, subKey, anyExpiry());
      case 7, 8 -> new Write.Add(key, subKey, random.nextInt(-4, 5), 3, 0, 9, anyExpiry());
      case 9 -> new Write.Append(key, bytes("z"));
      case 10 -> new Write.Hide(key);
      default -> new Write.Check(key, subKey, expected, random.nextBoolean() ? null : anyValue());
    };
  }

  private byte[] anyValue() {
    return bytes(pick(List.of("", "1", "7", "text")));
  }

  private Expiry anyExpiry() {
    long life = random.nextLong(1, 60);
    return pick(
        Arrays.asList(
            null,
            null,
            new Expiry.Keep(),
            new Expiry.After(life),
            new Expiry.At(shard.nowMillis + life)));
  }

  private SubRange anyRange() {
    return new SubRange(
        random.nextBoolean() ? null : bytes(pick(SUB_KEYS)),
        random.nextBoolean() ? null : bytes(pick(SUB_KEYS)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Result write(Write write) {
    return cache == null
        ? shard.write(write)
        : only(
            cache.write(
                shard.numbered(List.of(write), incarnation), shard.data.state(), shard.nowMillis));
  }

  private Result read(Read read) {
    if (cache != null) {
      return only(cache.read(List.of(read), shard.data.state(), shard.nowMillis, Bookmarks.NONE));
    } else if (shard.data.state().timeMillis() < shard.nowMillis) {
      shard.apply(Step.Batches.of(shard.nowMillis, List.of()));
    }
    return shard.read(read);
  }

  private void sweep() {
    if (cache == null) {
      shard.sweep();
    } else {
      cache.sweep(shard.data.state(), shard.nowMillis);
    }
  }

  private static Result only(Reply reply) {
    return ((Reply.Served) reply).results().get(0);
  }

  private String withExpiry(Result result) {
    return describe(result)
        + (result instanceof Result.Found found ? " until " + found.expiresAtMillis() : "");
  }

  private static String withExpiry(Model.Node node) {
    return node == null ? "missing" : "found " + node.value() + " until " + node.expiresAt();
  }

  /** Also checks that every write takes a higher version. */
  private String describe(Result result) {
    if (result instanceof Result.Written written) {
      assertThat(written.version()).isGreaterThan(lastVersion);
      lastVersion = written.version();
    } else if (result instanceof Result.Found found) {
      return "found " + Model.text(found.value());
    } else if (result instanceof Result.Counted counted) {
      return (counted.applied() ? "counted " : "stays ") + counted.value();
    } else if (result instanceof Result.Refused refused) {
      return "refused " + refused.refusal();
    } else if (result instanceof Result.Batched batched) {
      return (batched.applied() ? "applied " : "aborted ")
          + batched.results().stream().map(this::describe).toList();
    }
    return result.getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }
}
