package dev.cairn.store.command;

import static dev.cairn.store.storage.TestShard.bytes;
import static dev.cairn.store.storage.TestShard.increment;
import static dev.cairn.store.storage.TestShard.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.Limits;
import dev.cairn.store.storage.TestShard;
import dev.cairn.store.verb.Bookmarks;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  @AutoClose private TestShard shard;

  @BeforeEach
  void create(@TempDir Path directory) {
    shard = new TestShard(directory);
  }

  @Test
  void aCounterRefusesToOverflow() {
    assertThat(shard.write(increment("up", Long.MAX_VALUE)))
        .isEqualTo(new Result.Counted(Long.MAX_VALUE, true));
    assertThat(shard.write(increment("up", 1)))
        .isEqualTo(new Result.Counted(Long.MAX_VALUE, false));
    assertThat(shard.write(increment("down", Long.MIN_VALUE)))
        .isEqualTo(new Result.Counted(Long.MIN_VALUE, true));
    assertThat(shard.write(increment("down", -1)))
        .isEqualTo(new Result.Counted(Long.MIN_VALUE, false));
    assertThat(shard.write(increment("down", 0)))
        .isEqualTo(new Result.Counted(Long.MIN_VALUE, true));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "+1", "01", "-0", " 1", "1.0", "1\n", "٣", "9223372036854775808"})
  void aCounterLeavesOtherTextAlone(String text) {
    shard.write(put("k", text));

    assertThat(shard.write(increment("k", 1))).isEqualTo(new Result.Refused(Refusal.NOT_A_NUMBER));
    assertThat(shard.text("k")).isEqualTo(text);
  }

  @Test
  void aHotCounterIsStoredOnceForEachEntry() {
    Applied applied =
        shard.apply(
            Step.Batches.of(
                shard.nowMillis,
                List.of(shard.numbered(Collections.nCopies(500, increment("k", 1)), 0))));

    assertThat(applied.changes()).as("the counter and the retry record").hasSize(2);
    assertThat(shard.text("k")).isEqualTo("500");
  }

  @Test
  void anAppendStopsAtTheLargestValue() {
    shard.write(new Write.Append(bytes("k"), new byte[Limits.MAX_VALUE_BYTES]));

    assertThat(shard.write(new Write.Append(bytes("k"), new byte[1])))
        .isEqualTo(new Result.Refused(Refusal.TOO_LARGE));
  }

  @Test
  void smallCommandsCannotMakeOneEntryWriteWithoutBound() {
    shard.write(new Write.Append(bytes("k"), new byte[1 << 20]));
    List<Write> appends = Collections.nCopies(100, new Write.Append(bytes("k"), new byte[1]));

    assertThat(shard.write(new Write.Batch(appends)))
        .isEqualTo(new Result.Refused(Refusal.WRITES_TOO_MUCH));
    Reply reply =
        shard
            .apply(Step.Batches.of(shard.nowMillis, List.of(shard.numbered(appends, 0))))
            .replies()
            .get(0);

    assertThat(((Reply.Served) reply).results())
        .hasSize(32)
        .startsWith(new Result.Counted((1 << 20) + 1, true));
  }

  @Test
  void anExpiredKeyStaysSoUnderALeaderWhoseClockIsBehind() {
    shard.write(new Write.Put(bytes("k"), null, bytes("v"), Write.ANY, new Expiry.After(10)));
    Reading reading =
        new Reading(
            shard.data.state(),
            shard.data.state().tenant(shard.namespace),
            shard.nowMillis + 10,
            Bookmarks.NONE);
    assertThat(reading.answer(Read.Get.of(bytes("k")), shard.data))
        .isInstanceOf(Result.Found.class);
    assertThat(reading.sawDueKey()).isTrue();

    shard.apply(Step.Batches.of(shard.nowMillis + 10, List.of()));
    shard.apply(Step.Batches.of(shard.nowMillis, List.of()));

    assertThat(shard.text("k")).isNull();
  }

  @Test
  void aSweepSparesAKeyThatWasRenewedAfterItWasFound() {
    shard.write(new Write.Put(bytes("k"), null, bytes("v"), Write.ANY, new Expiry.After(10)));
    Step.Sweep sweep =
        shard.data.look(
            stored -> new Garbage().search(shard.data.state(), stored, shard.nowMillis + 100));
    shard.write(put("k", "renewed"));

    shard.apply(sweep);

    assertThat(sweep.keys()).isNotEmpty();
    assertThat(shard.text("k")).isEqualTo("renewed");
  }

  @Test
  void deletingALargeCollectionChangesAsLittleAsASmallOneAndSweepsTakeTheRest() {
    fill("large", 4_000);
    fill("small", 2);

    int large = changesOf(new Write.Delete(bytes("large"), null, Write.ANY));
    int small = changesOf(new Write.Delete(bytes("small"), null, Write.ANY));

    assertThat(large).isEqualTo(small);
    assertThat(shard.sweep()).as("bounded entries").isGreaterThanOrEqualTo(4);
    assertThat(shard.stored()).as("the state and the retry record").hasSize(2);
  }

  @Test
  void largeResultsEndABatchAndItsRetryGoesOn() {
    shard.write(List.of(put("a", "x".repeat(2 << 20)), put("b", "old")));
    List<Write> swaps =
        Stream.of("a", "b")
            .<Write>map(key -> new Write.Swap(bytes(key), bytes("new"), null))
            .toList();

    assertThat(
            ((Reply.Served) shard.send(TestShard.batch(1, 7, shard.nowMillis, swaps, 1, 2)))
                .results())
        .hasSize(1);
    assertThat(shard.text("b")).isEqualTo("old");

    shard.send(TestShard.batch(1, 7, shard.nowMillis, swaps.subList(1, 2), 2));

    assertThat(shard.text("b")).isEqualTo("new");
  }

  @Test
  void aFullNamespaceRefusesGrowthAndAllowsTheRest() {
    shard.use(false, Map.of(NamespaceSetting.QUOTA, 10L));
    Result full = new Result.Refused(Refusal.OVER_QUOTA);
    shard.write(put("a", "123456789"));

    assertThat(shard.write(put("b", ""))).isEqualTo(full);
    assertThat(shard.write(put("a", "12345"))).isInstanceOf(Result.Written.class);
    assertThat(shard.write(new Write.Batch(List.of(put("{a}", ""), put("a", "1234567")))))
        .isEqualTo(full);
    assertThat(shard.write(put("b", "123"))).isInstanceOf(Result.Written.class);
    assertThat(shard.write(new Write.Delete(bytes("a"), null, Write.ANY)))
        .isInstanceOf(Result.Written.class);
    assertThat(shard.data.state().account(shard.namespace).bytes()).isEqualTo(4);
  }

  @Test
  void aClearAndADropLeaveNothingButTheOtherNamespaces() {
    shard.write(put("k", "kept"));
    shard.use(false, Map.of(NamespaceSetting.CHANGES, 1_000L));
    int id = shard.namespace;
    fill("k", 10);

    shard.alter(tenants -> tenants.clear(id, id));

    assertThat(shard.stored()).as("the other key, the state and the retry record").hasSize(3);
    assertThat(shard.write(increment("k", 1))).isEqualTo(new Result.Counted(1, true));

    shard.alter(tenants -> tenants.drop(id));

    assertThat(shard.write(put("k", ""))).isEqualTo(new Result.Refused(Refusal.NO_NAMESPACE));
    assertThat(shard.stored()).hasSize(3);
  }

  private void fill(String key, int subKeys) {
    shard.write(
        IntStream.range(0, subKeys)
            .<Write>mapToObj(i ->
                new Write.Put(
                    bytes(key),
                    bytes("" + i),
                    bytes(""),
                    Write.ANY,
                    i % 2 == 0 ? null : new Expiry.After(1 << 30)))
            .toList());
  }

  private int changesOf(Write write) {
    return shard
        .apply(Step.Batches.of(shard.nowMillis, List.of(shard.numbered(List.of(write), 0))))
        .changes()
        .size();
  }
}
