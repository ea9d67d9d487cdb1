package dev.cairn.store.storage;

import static dev.cairn.store.storage.TestShard.bytes;
import static dev.cairn.store.storage.TestShard.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.mdb.Mdb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingTest {
  private static final ShardInfo LOW =
      new ShardInfo(1, new SlotRange(0, 8191), Members.founding(1, List.of(1)));
  private static final ShardInfo HIGH =
      new ShardInfo(2, new SlotRange(8192, 16383), Members.founding(1, List.of(1)));

  @TempDir Path directory;
  @AutoClose private TestShard leader;
  @AutoClose private TestShard follower;

  @BeforeEach
  void diverge() {
    leader = new TestShard(directory.resolve("leader"), LOW, Runnable::run);
    follower = new TestShard(directory.resolve("follower"), LOW, Runnable::run);
    follower.write(put("{b}changed", "old"));
    follower.write(put("{b}deleted", "old"));
    follower.use(false, Map.of(NamespaceSetting.CHANGES, 1_000L));
    follower.write(
        new Write.Put(
            bytes("{b}elsewhere"), bytes("sub"), bytes("old"), Write.ANY, new Expiry.After(9)));
    leader.write(put("{b}changed", "new"));
    for (int i = 0; i < 5; i++) {
      leader.use(false, Map.of());
      leader.write(
          new Write.Put(
              bytes("{b}large"), null, new byte[700_000], Write.ANY, new Expiry.After(9)));
    }
  }

  @Test
  void aSnapshotReplacesTheShardInEveryLayerAndLeavesItsNeighbour() {
    ShardData.create(ShardState.empty(HIGH), follower.ldb);
    ShardData neighbour =
        new ShardData(ShardState.empty(HIGH), follower.ldb, new Mdb(0), Runnable::run, () -> 1);
    neighbour.apply(
        Step.Batches.of(1, List.of(TestShard.batch(2, 1, 1, List.of(put("foo", "kept")), 1))),
        2,
        _ -> {});
    assertThat(follower.text("{b}changed")).isEqualTo("old");
    assertThat(follower.text("{b}deleted")).isEqualTo("old");

    try (StateMachine.Sink sink = download()) {
      sink.install();
    }

    assertThat(follower.text("{b}changed")).isEqualTo("new");
    assertThat(follower.text("{b}deleted")).isNull();
    assertThat(follower.stored()).isEqualTo(leader.stored());
    assertThat(TestShard.text(follower.data, "foo")).isEqualTo("kept");
    assertThat(directory.resolve("follower/staging")).isEmptyDirectory();
  }

  @Test
  void aDownloadThatIsNotInstalledChangesNothing() {
    Map<String, String> before = follower.stored();
    download().close();
    assertThat(follower.stored()).isEqualTo(before);
    assertThat(directory.resolve("follower/staging")).isEmptyDirectory();
  }

  @Test
  void aRestartFinishesAnInstallThatStoppedAfterTheShardWasDeleted() throws IOException {
    try (StateMachine.Sink sink = download();
        Stream<Path> staged = Files.list(directory.resolve("follower/staging"))) {
      Files.writeString(staged.findAny().orElseThrow().resolve("obstacle"), "stops the ingestion");
      assertThatThrownBy(sink::install).isInstanceOf(DiskException.class);
    }
    follower.close();
    Files.delete(directory.resolve("follower/staging/shard-1/obstacle"));

    follower = new TestShard(directory.resolve("follower"), LOW, Runnable::run);

    assertThat(follower.stored()).isEqualTo(leader.stored());
  }

  private StateMachine.Sink download() {
    StateMachine.Sink sink = follower.staging.receive(follower.data);
    try (Contents source = new Contents(leader.data.freeze())) {
      for (byte[] piece = source.next(); piece != null; piece = source.next()) {
        sink.write(piece);
      }
    }
    return sink;
  }
}
