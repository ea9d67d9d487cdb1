package dev.cairn.consensus.raft;

import static dev.cairn.consensus.raft.ScriptedGroup.CUT;
import static dev.cairn.consensus.raft.ScriptedGroup.OPEN;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.consensus.lease.Lease;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a second leader could be elected while the first still reads by its lease. */
class StaleLeaseTest {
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
    await()
        .until(() -> group.replica(b).report().caughtUp() && group.replica(c).report().caughtUp());
  }

  @Test
  void aRestartedFollowerKeepsThePromiseThatItHasForgotten() throws IOException {
    group.cut(a, c);
    group.route(c, b, CUT);
    outliveEarlierPromises();
    group.cut(a, b);
    group.restart(b);

    AtomicInteger refusals = new AtomicInteger();
    group.route(c, b, (_, send) -> send.get().whenComplete((_, _) -> refusals.incrementAndGet()));
    await().until(() -> refusals.get() >= 2 || hasSuccessor());

    assertThat(hasSuccessor()).isFalse();
    successorWritesAndTheOldLeaderIsSilent();
  }

  @Test
  void aLateTransferMessageFindsTheLeaseGivenUp() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    AtomicBoolean held = new AtomicBoolean();
    group.route(
        a,
        b,
        (method, send) -> {
          if (!method.equals(Envelope.TIMEOUT_NOW)) {
            return send.get();
          }
          held.set(true);
          return released.thenCompose(_ -> send.get());
        });
    long term = group.term(a);
    await().until(() -> group.replica(a).leadership.transferTo(node -> node == b));
    await().untilTrue(held);

    // JRaft gives the transfer up, and would lead on in the same term.
    await().until(() -> group.term(a) > term || group.replica(a).leadership.holdsLease());
    assertThat(group.replica(a).leadership.holdsLease()).isFalse();

    group.cut(a, b);
    group.cut(a, c);
    released.complete(null);
    await().until(group.replica(b)::isLeader);
    group.write(b, 2);
    assertThat(group.read(a)).isEmpty();
  }

  @Test
  void aLatePreVoteGrantStartsNoElectionWithinAPromise() {
    // B stops hearing A, which is kept from noticing, as it would be by luckier timing.
    CompletableFuture<Envelope.Answer> lastAnswer = new CompletableFuture<>();
    group.route(
        a, b, (_, send) -> send.get().whenComplete((answer, _) -> lastAnswer.complete(answer)));
    Envelope.Answer echo = new Envelope.Answer(lastAnswer.join().message(), false);
    group.route(a, b, (_, _) -> completedFuture(echo));
    group.cut(a, c);
    group.route(c, b, CUT);

    CompletableFuture<Void> released = new CompletableFuture<>();
    AtomicBoolean granted = new AtomicBoolean();
    group.route(
        b,
        c,
        (_, send) ->
            send.get()
                .thenCompose(answer -> {
                  granted.compareAndSet(false, isGrant(answer));
                  return released.thenApply(_ -> answer);
                }));
    await()
        .until(() -> {
          group.clocks.advance(Lease.PERIOD_MILLIS);
          return granted.get();
        });

    group.route(a, b, OPEN);
    outliveEarlierPromises();
    group.cut(a, b);
    long term = group.term(b);
    released.complete(null);
    await().until(() -> group.term(b) > term);

    await().during(Duration.ofSeconds(1)).until(() -> !hasSuccessor());
    group.route(c, b, OPEN);
    successorWritesAndTheOldLeaderIsSilent();
  }

  @Test
  void withNoLeaseAReadTakesAQuorum() {
    group.clocks.jumpWall(Lease.PERIOD_MILLIS);
    assertThat(group.read(a)).hasValue(1);
    assertThat(group.read(b)).isEmpty();

    group.cut(a, b);
    group.cut(a, c);
    group.clocks.advance(Lease.PERIOD_MILLIS);
    assertThat(group.read(a)).isEmpty();
  }

  /** Leaves A with a lease that rests only on the followers that it still reaches. */
  private void outliveEarlierPromises() {
    for (int round = 0; round < 2; round++) {
      group.clocks.advance(Lease.PERIOD_MILLIS);
      await().until(group.replica(a).leadership::holdsLease);
    }
  }

  private boolean hasSuccessor() {
    return group.replica(b).isLeader() || group.replica(c).isLeader();
  }

  private void successorWritesAndTheOldLeaderIsSilent() {
    int successor = group.elect(b, c);
    assertThat(group.read(successor)).hasValue(1);
    group.write(successor, 2);
    assertThat(group.read(a)).isEmpty();
  }

  private static boolean isGrant(Envelope.Answer answer) {
    return Envelope.parse(
            com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse.parser(), answer.message())
        .getGranted();
  }

  @Test
  void aFollowerThatStopsHearingItsLeaderGetsNoPreVoteFromIt() {
    long term = group.term(a);
    AtomicInteger refusals = new AtomicInteger();
    group.route(a, b, CUT);
    group.route(b, c, CUT);
    group.route(
        b,
        a,
        (_, send) ->
            send.get()
                .whenComplete(
                    (answer, _) -> refusals.addAndGet(answer == null || isGrant(answer) ? 0 : 1)));
    await()
        .until(() -> {
          group.clocks.advance(Lease.PERIOD_MILLIS);
          return refusals.get() > 6;
        });
    assertThat(group.term(b)).isEqualTo(term);
  }
}
