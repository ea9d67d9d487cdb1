package dev.cairn.consensus.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import dev.cairn.consensus.lease.Lease;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ReplicaId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MoverTest {
  private static final int NEW = 4;

  @AutoClose private ScriptedGroup group;

  /** The leader, which has written 1, and its followers. */
  private int a;

  private int b;
  private int c;

  @BeforeEach
  void elect(@TempDir Path directory) throws IOException {
    group = new ScriptedGroup(directory);
    a = group.elect(1, 2, 3);
    b = a % 3 + 1;
    c = b % 3 + 1;
    group.write(a, 1);
  }

  @Test
  void aLeaderThatIsToLeaveHandsOverAndItsSuccessorFinishes() throws IOException {
    Operation move = begin(a);

    Members settled = finish(move, b);

    assertThat(settled.nodes()).containsExactlyInAnyOrder(b, c, NEW);
    assertThat(group.read(group.elect(b, c, NEW))).hasValue(1);
    assertThat(group.read(a)).isEmpty();
  }

  @Test
  void anOrderThatIsReadAgainDoesNothing() throws IOException {
    Operation move = begin(c);
    Members settled = finish(move, a);

    group.tend(move);
    group.write(a, 2);

    assertThat(group.members(a)).isEqualTo(settled);
  }

  @Test
  void aCancelledMoveLeavesTheVotersAndExpelsTheLearner() throws IOException {
    group.cut(a, NEW);
    Operation move = begin(c);
    group.tend(move);

    Members settled = finish(move.cancel("a test"), a);

    assertThat(settled.nodes()).containsExactly(1, 2, 3);
    assertThat(settled.expels(NEW, group.members(NEW))).isTrue();
  }

  @Test
  void theLeaseRestsOnTheNewVotersOnly() throws IOException {
    finish(begin(c), a);
    group.cut(a, b);
    group.cut(a, NEW);

    group.clocks.advance(Lease.PERIOD_MILLIS);

    assertThat(group.read(a)).isEmpty();
  }

  /**
   * With no write to wake it, JRaft can miss that the new voter has caught up, and wait for ever.
   */
  @Test
  void anIdleGroupChangesItsVotersAgainAndAgain() throws IOException {
    Members members = finish(begin(c), a);
    for (int round = 0; round < 6; round++) {
      int epoch = members.epoch();
      int from = round % 2 == 0 ? NEW : c;
      int to = round % 2 == 0 ? c : NEW;
      Operation move = Operation.of(1, new Operation.Move(epoch, from, to), "a test");
      group.tend(move);
      await().until(() -> group.members(a).isChanging());
      group.startBlank(to, group.members(a));
      members = finish(move, a);
      assertThat(members.nodes()).containsExactlyInAnyOrder(a, b, to);
    }
  }

  /** Voters change under the same guard. */
  @Test
  void fromTheMomentADivisionIsProposedAReadWaitsForTheLog() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    Stream.of(b, c)
        .forEach(node -> group.route(a, node, (_, send) -> released.thenCompose(_ -> send.get())));
    var division = group.replica(a).proposeDivision(new Register.Value(2, null));

    CompletableFuture<Boolean> read = group.replica(a).confirmLeadership();

    assertThat(read).isNotDone();
    released.complete(null);
    assertThat(!read.join() || division.join() == 2).isTrue();
  }

  /** The only replica that can win is one that the other voter has never heard of. */
  @Test
  void aNewVoterThatRestartedAsALearnerIsElectedByOneThatMissedTheChange() throws IOException {
    group.cut(a, b);
    Operation move = begin(c);
    group.tend(move);
    await()
        .until(() ->
            group.replica(NEW).report().lastIndex() >= group.replica(a).report().lastIndex()
                && group.replica(NEW).report().lastIndex() > 4);
    group.restart(NEW);
    finish(move, a);
    group.write(a, 2);

    Stream.of(b, c, NEW).forEach(node -> group.cut(a, node));
    Stream.of(b, NEW).forEach(node -> group.cut(c, node));

    assertThat(group.elect(b, NEW)).isEqualTo(NEW);
    assertThat(group.read(NEW)).hasValue(2);
  }

  /** B is left in the joint configuration, in which it needs C, and C with a log that is longer. */
  @Test
  void aLeaverThatAloneGotTheEndOfTheChangeStillVotes() throws IOException {
    Operation move = begin(c);
    group.withhold(a, b, MoverTest::endsAChange);
    group.withhold(a, NEW, MoverTest::endsAChange);
    await()
        .until(() -> {
          group.tend(move);
          return !group.replica(c).leadership.voters().contains(new ReplicaId(c, 1))
              && group.replica(c).report().lastIndex()
                  > Math.max(
                      group.replica(b).report().lastIndex(),
                      group.replica(NEW).report().lastIndex())
              && group.replica(a).report().lastIndex() == group.replica(c).report().lastIndex();
        });

    Stream.of(b, c, NEW).forEach(node -> group.cut(a, node));

    assertThat(group.read(group.elect(b, NEW))).hasValue(1);
  }

  private static boolean endsAChange(EntryMeta entry) {
    return entry.getPeersCount() > 0
        && entry.getOldPeersCount() == 0
        && entry.getPeersList().contains(Names.peer(new ReplicaId(NEW, 2)).toString());
  }

  /** Has a move to the new node begin, and starts that node's blank replica. */
  private Operation begin(int from) throws IOException {
    Operation move = Operation.of(1, new Operation.Move(1, from, NEW), "a test");
    group.tend(move);
    await().until(() -> group.members(a).isChanging());
    group.startBlank(NEW, group.members(a));
    return move;
  }

  private Members finish(Operation move, int witness) {
    return await()
        .pollInterval(Duration.ofMillis(20))
        .until(
            () -> {
              group.tend(move);
              return group.members(witness);
            },
            members -> members.epoch() == ((Operation.Move) move.action()).epoch() + 2);
  }
}
