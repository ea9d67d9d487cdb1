package dev.cairn.store.cache;

import static dev.cairn.store.storage.TestShard.bytes;
import static dev.cairn.store.storage.TestShard.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.command.Step;
import dev.cairn.store.storage.TestShard;
import dev.cairn.store.verb.Bookmarks;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheSpaceTest {
  @AutoClose private TestShard shard;
  private CacheSpace cache;
  private long incarnation;

  @BeforeEach
  void create(@TempDir Path directory) {
    shard = new TestShard(directory);
    shard.use(true, Map.of(NamespaceSetting.QUOTA, 100L));
    begin(1 << 20);
  }

  @Test
  void theColdestKeysAreEvictedWhole() {
    write(put("hot", "x".repeat(37)));
    IntStream.range(0, 4)
        .forEach(
            i -> write(new Write.Put(bytes("cold"), bytes("" + i), new byte[9], Write.ANY, null)));
    read(Read.Get.of(bytes("hot")));

    write(put("new", "x".repeat(37)));

    assertThat(read(new Read.Await(bytes("cold"), null)))
        .as("gone")
        .isEqualTo(new Result.Counted(0, true));
    assertThat(read(Read.Get.of(bytes("hot")))).isInstanceOf(Result.Found.class);
    assertThat(read(new Read.Usage(0, 0))).isEqualTo(new Result.Usage(80, true, Slots.COUNT - 1));
  }

  @Test
  void aKeyThatCannotFitPushesOutNoOther() {
    write(put("small", "x"));

    write(put("large", "x".repeat(100)));

    assertThat(read(Read.Get.of(bytes("small")))).isInstanceOf(Result.Found.class);
    assertThat(read(Read.Get.of(bytes("large")))).isInstanceOf(Result.Missing.class);
  }

  @Test
  void theHeapBoundsACacheWhateverItsQuota() {
    begin(1_000);

    IntStream.range(0, 10).forEach(i -> write(put("" + i, "")));

    assertThat(((Result.Usage) read(new Read.Usage(0, 0))).bytes()).isBetween(1L, 4L);
  }

  @Test
  void aWriteForAnEarlierTermIsNotApplied() {
    Writes late = shard.numbered(List.of(put("k", "overwritten")), incarnation);
    begin(1 << 20);
    write(put("k", "new"));

    assertThat(cache.write(late, shard.data.state(), shard.nowMillis))
        .isInstanceOf(Reply.Forgotten.class);
    assertThat(((Result.Found) read(Read.Get.of(bytes("k")))).value()).isEqualTo(bytes("new"));
  }

  @Test
  void aSplitDropsOnlyTheSlotsThatLeave() {
    write(put("b", "low"));
    write(put("foo", "high"));

    shard.apply(new Step.Split(new Operation.Split(1, 8192, 2)));

    assertThat(read(new Read.Usage(0, 0))).isEqualTo(new Result.Usage(4, true, 8191));
    assertThat(
            cache.read(
                List.of(Read.Get.of(bytes("foo"))),
                shard.data.state(),
                shard.nowMillis,
                Bookmarks.NONE))
        .isInstanceOf(Reply.Moved.class);
  }

  private void begin(long heapBytes) {
    cache =
        new CacheSpace(
            shard.data.state(), shard.namespace, shard.nowMillis, () -> heapBytes, _ -> {});
    incarnation = ((Reply.Forgotten) write(put("k", ""))).incarnation();
  }

  private Reply write(Write write) {
    return cache.write(
        shard.numbered(List.of(write), incarnation), shard.data.state(), shard.nowMillis);
  }

  private Result read(Read read) {
    return ((Reply.Served)
            cache.read(List.of(read), shard.data.state(), shard.nowMillis, Bookmarks.NONE))
        .results()
        .get(0);
  }
}
