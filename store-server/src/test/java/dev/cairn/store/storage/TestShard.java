package dev.cairn.store.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Garbage;
import dev.cairn.store.command.Reading;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.mdb.Mdb;
import dev.cairn.store.shard.KeptBookmarks;
import dev.cairn.store.verb.Bookmarks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.rocksdb.RocksDB;

/** One shard on a real LDB, with a log that is only a counter. */
public final class TestShard implements AutoCloseable {
  public static final ShardInfo WHOLE =
      new ShardInfo(1, new SlotRange(0, Slots.COUNT - 1), Members.founding(1, List.of(1)));

  public final Ldb ldb;
  public final Staging staging;
  public final ShardData data;

  /** The time on the next entry. */
  public long nowMillis = 1_000_000_000;

  /** Where writes and reads go. */
  public int namespace = NamespaceInfo.DEFAULT_ID;

  public Bookmarks bookmarks = new KeptBookmarks();

  private long lastNumber;

  /** Opens the shard in {@code directory}, or creates it. Its buffers are tiny, to be crossed. */
  public TestShard(Path directory, ShardInfo info, Executor background) {
    RocksDB.loadLibrary();
    boolean create = !Files.exists(directory.resolve("ldb"));
    ldb = new Ldb(directory.resolve("ldb"), create, _ -> {});
    if (create) {
      ShardData.create(ShardState.empty(info), ldb);
    }
    staging = new Staging(directory.resolve("staging"), ldb);
    ShardState state =
        staging.recover().stream()
            .filter(stored -> stored.info().equals(info))
            .findAny()
            .orElseThrow();
    data = new ShardData(state, ldb, new Mdb(2_000), background, () -> 1_500);
    lastNumber = state.appliedIndex() << 20;
  }

  public TestShard(Path directory) {
    this(directory, WHOLE, Runnable::run);
  }

  public static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  public static Write put(String key, String value) {
    return new Write.Put(bytes(key), null, bytes(value), Write.ANY, null);
  }

  public static Write increment(String key, long delta) {
    return new Write.Add(bytes(key), null, delta, 0, Long.MIN_VALUE, Long.MAX_VALUE, null);
  }

  /** A batch for the default namespace. */
  public static Writes batch(
      int shard, long client, long sentMillis, List<Write> writes, long... numbers) {
    return new Writes(
        shard, NamespaceInfo.DEFAULT_ID, client, numbers, writes, sentMillis, sentMillis, 0);
  }

  /** A key's text in a shard's default namespace, or null. */
  public static String text(ShardData shard, String key) {
    ShardState state = shard.state();
    return new Reading(state, state.tenant(NamespaceInfo.DEFAULT_ID), 0, Bookmarks.NONE)
                .answer(Read.Get.of(bytes(key)), shard)
            instanceof Result.Found found
        ? new String(found.value(), UTF_8)
        : null;
  }

  public String text(String key) {
    return text(data, key);
  }

  public Applied apply(Step step) {
    Applied applied = data.apply(step, data.state().appliedIndex() + 1, _ -> {});
    data.tail().add(applied);
    return applied;
  }

  public void alter(UnaryOperator<Tenants> change) {
    apply(new Step.Adopt(change.apply(data.state().tenants()), 0));
  }

  /** Creates a namespace, and turns to it. */
  public void use(boolean cache, Map<NamespaceSetting, Long> settings) {
    namespace = data.state().tenants().lastNumber() + 1;
    alter(tenants -> tenants.create("n" + namespace, cache, settings));
  }

  public Reply send(Writes batch) {
    return apply(Step.Batches.of(nowMillis, List.of(batch))).replies().get(0);
  }

  public Writes numbered(List<Write> writes, long incarnation) {
    long[] numbers = LongStream.generate(() -> ++lastNumber).limit(writes.size()).toArray();
    return new Writes(1, namespace, 42, numbers, writes, nowMillis, nowMillis, incarnation);
  }

  public List<Result> write(List<Write> writes) {
    return ((Reply.Served) send(numbered(writes, 0))).results();
  }

  public Result write(Write write) {
    return write(List.of(write)).get(0);
  }

  public Result read(Read read) {
    return new Reading(data.state(), data.state().tenant(namespace), 0, bookmarks)
        .answer(read, data);
  }

  /** Sweeps until nothing is left, and gives the number of entries that it took. */
  public int sweep() {
    for (int entries = 0; ; entries++) {
      Step.Sweep sweep = data.look(stored -> new Garbage().search(data.state(), stored, nowMillis));
      apply(sweep);
      if (sweep.keys().isEmpty()) {
        return entries;
      }
    }
  }

  /** Everything stored for the shard, in hexadecimal. */
  public Map<String, String> stored() {
    Map<String, String> all = new TreeMap<>();
    try (Contents contents = new Contents(data.freeze())) {
      for (var pairs = contents.nextPairs(); !pairs.isEmpty(); pairs = contents.nextPairs()) {
        pairs.forEach(pair ->
            all.put(
                HexFormat.of().formatHex(pair.getKey().bytes()),
                HexFormat.of().formatHex(pair.getValue())));
      }
    }
    return all;
  }

  @Override
  public void close() {
    ldb.close();
  }
}
