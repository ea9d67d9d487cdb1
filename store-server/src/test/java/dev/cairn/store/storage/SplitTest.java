package dev.cairn.store.storage;

import static dev.cairn.store.storage.TestShard.increment;
import static dev.cairn.store.storage.TestShard.put;
import static dev.cairn.store.storage.TestShard.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.command.Step;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitTest {
  /** Its slot is 3300, and that of {@link #HIGH} 12182. */
  private static final String LOW = "b";

  private static final String HIGH = "foo";
  private static final Operation.Split IN_HALF = new Operation.Split(1, 8192, 2);

  @TempDir Path directory;
  @AutoClose private TestShard parent;

  @BeforeEach
  void fill() {
    parent = new TestShard(directory);
    parent.write(List.of(put(LOW, "low"), put(HIGH, "high")));
  }

  @Test
  void eachHalfKeepsItsKeysAndTheParentLetsGoOfTheOthers() {
    assertThat(parent.text(HIGH)).as("now cached").isEqualTo("high");

    ShardData child = split();
    long before = child.state().lastVersion();
    Reply written = send(child, 7, 1, put(HIGH, "newer"));

    assertThat(((Result.Written) ((Reply.Served) written).results().get(0)).version())
        .isGreaterThan(before)
        .isGreaterThan(1L << 20);
    assertThat(send(parent.data, 7, 2, put(HIGH, "astray"))).isInstanceOf(Reply.Moved.class);
    assertThat(parent.text(LOW)).isEqualTo("low");
    assertThat(text(child, HIGH)).isEqualTo("newer");
  }

  @Test
  void aReadThatLingersInTheParentCannotPoisonTheChildsCache() {
    ShardData child = split();
    send(child, 7, 1, put(HIGH, "newer"));

    text(parent.data, HIGH);

    assertThat(parent.data.holds(TestShard.WHOLE.slots())).isFalse();
    assertThat(text(child, HIGH)).isEqualTo("newer");
  }

  @Test
  void bothHalvesRememberABatchThatIsRetriedInTwoParts() {
    parent.send(
        TestShard.batch(
            1, 7, parent.nowMillis, List.of(increment("{b}n", 1), increment("{foo}n", 1)), 1, 2));

    ShardData child = split();

    var first = Reply.Served.of(List.of(new Result.Counted(1, true)), parent.nowMillis);
    assertThat(send(child, 7, 2, increment("{foo}n", 1))).isEqualTo(first);
    assertThat(send(parent.data, 7, 1, increment("{b}n", 1))).isEqualTo(first);
  }

  @Test
  void anOrderIsRefusedOnceOutOfDateAndWhileMembersChange() {
    parent.apply(new Step.Enrol(TestShard.WHOLE.members().begin(2, 0)));

    assertThat(parent.apply(new Step.Split(IN_HALF)).child()).isNull();
    assertThat(parent.apply(new Step.Split(new Operation.Split(2, 8192, 2))).child()).isNull();
  }

  @Test
  void deletingOneHalfLeavesTheOtherAndNothingElse() {
    ShardData child = split();
    Map<String, String> kept = parent.stored();
    assertThat(text(child, HIGH)).isEqualTo("high");

    child.delete();

    assertThat(parent.stored()).isEqualTo(kept);
    assertThat(text(child, HIGH)).isNull();
    assertThat(parent.staging.recover()).containsExactly(parent.data.state());
  }

  @Test
  void aSnapshotFromBeforeTheSplitIsRefused() {
    try (Contents old = new Contents(parent.data.freeze())) {
      split();

      try (StateMachine.Sink sink = parent.staging.receive(parent.data)) {
        assertThatThrownBy(() -> sink.write(old.next()))
            .hasMessageContaining("older than this replica");
      }
    }
  }

  @Test
  void aRefoundedShardGivesNoVersionThatALostLeaderMayHaveGiven() {
    long lostVersion = (parent.nowMillis + 30_000) << 20;

    parent.data.refound(
        new ShardInfo(1, new SlotRange(0, 8191), TestShard.WHOLE.members().refoundedOn(1)),
        parent.nowMillis);

    assertThat(((Result.Written) parent.write(put(LOW, "again"))).version())
        .isGreaterThan(lostVersion);
    assertThat(parent.text(HIGH)).as("another shard's by now").isNull();
  }

  private ShardData split() {
    List<ShardData> children = new ArrayList<>();
    parent.data.apply(
        new Step.Split(IN_HALF), parent.data.state().appliedIndex() + 1, children::add);
    return children.get(0);
  }

  private Reply send(ShardData shard, long client, long number, Write write) {
    long now = parent.nowMillis;
    var batch = TestShard.batch(shard.state().info().id(), client, now, List.of(write), number);
    return shard
        .apply(Step.Batches.of(now, List.of(batch)), shard.state().appliedIndex() + 1, _ -> {})
        .replies()
        .get(0);
  }
}
