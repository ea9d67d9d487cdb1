package dev.cairn.store.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Reading;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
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

  private long lastNumber;

  /** Opens the shard in {@code directory}, or creates it. Its buffers are tiny, to be crossed. */
  public TestShard(Path directory, ShardInfo info, Executor background) {
    RocksDB.loadLibrary();
    boolean create = !Files.exists(directory.resolve("ldb"));
    ldb = new Ldb(directory.resolve("ldb"), create, fatal -> {});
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
    return text.getBytes(UTF_8);
  }

  public static Write put(String key, String value) {
    return new Write.Put(1, bytes(key), bytes(value), Write.ANY, null);
  }

  public Applied apply(Step step) {
    return data.apply(step, data.state().appliedIndex() + 1, none -> {});
  }

  public Reply send(Writes batch) {
    return apply(new Step.Batches(nowMillis, List.of(batch), false)).replies().get(0);
  }

  public List<Result> write(List<Write> writes) {
    long[] numbers = LongStream.generate(() -> ++lastNumber).limit(writes.size()).toArray();
    return ((Reply.Served) send(new Writes(1, 42, numbers, writes, nowMillis, nowMillis)))
        .results();
  }

  public Result write(Write write) {
    return write(List.of(write)).get(0);
  }

  public Result get(int namespace, byte[] key) {
    return get(namespace, key, new Reading(0));
  }

  public Result get(int namespace, byte[] key, Reading reading) {
    ShardState state = data.state();
    Key[] keys = {Layout.item(namespace, Slots.of(key), key)};
    byte[][] cached = data.cached(keys);
    return reading.get(cached != null ? cached[0] : data.get(keys[0]), state);
  }

  /** The key's text in namespace 1, or null. */
  public String text(String key) {
    return get(1, bytes(key)) instanceof Result.Found found
        ? new String(found.value(), UTF_8)
        : null;
  }

  /** Everything stored for the shard, in hexadecimal. */
  public Map<String, String> stored() {
    Map<String, String> all = new TreeMap<>();
    try (Contents contents = new Contents(data.freeze())) {
      for (var pairs = contents.nextPairs(); !pairs.isEmpty(); pairs = contents.nextPairs()) {
        pairs.forEach(
            pair ->
                all.put(
                    HexFormat.of().formatHex(pair.key()), HexFormat.of().formatHex(pair.value())));
      }
    }
    return all;
  }

  @Override
  public void close() {
    ldb.close();
  }
}
