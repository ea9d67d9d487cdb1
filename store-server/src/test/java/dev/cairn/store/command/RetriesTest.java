package dev.cairn.store.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.storage.TestShard;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetriesTest {
  private static final Write INCREMENT = TestShard.increment("n", 1);

  @AutoClose private TestShard shard;
  private long sentMillis;

  @BeforeEach
  void create(@TempDir Path directory) {
    shard = new TestShard(directory);
    sentMillis = shard.nowMillis;
  }

  @Test
  void aRetryGetsTheFirstResultsEvenInALongerBatch() {
    assertThat(counts(send(7, 1, 2))).containsExactly(1L, 2L);
    assertThat(counts(send(8, 1))).containsExactly(3L);
    assertThat(counts(send(7, 2, 5))).containsExactly(2L, 4L);
    assertThat(counts(send(7, 2))).as("a delayed shorter batch").containsExactly(2L);
    assertThat(counts(send(7, 2, 5))).containsExactly(2L, 4L);
  }

  @Test
  void aDelayedBatchThatTheClientGaveUpIsNeverApplied() {
    send(7, 1, 3);
    assertThat(send(7, 1, 2, 3)).isInstanceOf(Reply.Forgotten.class);
    send(7, 4);
    assertThat(send(7, 1, 3)).isInstanceOf(Reply.Forgotten.class);
    assertThat(shard.text("n")).isEqualTo("3");
  }

  @Test
  void aRecordOutlivesEveryRetryThatIsAdmitted() {
    sentMillis += 60_000; // The client's estimate of the time is ahead.
    send(7, 1);
    shard.nowMillis = sentMillis + Retries.KEEP_MILLIS - 1;
    shard.apply(new Step.Sweep(shard.nowMillis, List.of(Layout.retry(1, 7).bytes())));
    assertThat(counts(send(7, 1))).containsExactly(1L);

    shard.nowMillis++;
    shard.apply(new Step.Sweep(shard.nowMillis, List.of(Layout.retry(1, 7).bytes())));
    assertThat(shard.stored()).as("the counter and the state").hasSize(2);
    assertThat(send(7, 1)).isInstanceOf(Reply.Forgotten.class);
    assertThat(shard.text("n")).isEqualTo("1");
  }

  private Reply send(long client, long... numbers) {
    return shard.send(
        TestShard.batch(
            1, client, sentMillis, Collections.nCopies(numbers.length, INCREMENT), numbers));
  }

  private static List<Long> counts(Reply reply) {
    return ((Reply.Served) reply)
        .results().stream().map(result -> ((Result.Counted) result).value()).toList();
  }
}
