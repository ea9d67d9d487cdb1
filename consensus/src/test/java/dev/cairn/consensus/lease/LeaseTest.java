package dev.cairn.consensus.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.consensus.time.ManualClocks;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LeaseTest {
  private final ManualClocks clocks = new ManualClocks();
  private final Lease lease = new Lease(clocks);

  @Test
  void needsAMajorityAndCountsFromItsOldestPromise() {
    lease.begin(1, Set.of(2, 3, 4, 5));
    lease.promised(1, 2, lease.now());
    lease.promised(1, 9, lease.now());
    assertThat(lease.holds(1)).isFalse();

    clocks.advance(Lease.PERIOD_MILLIS / 2);
    lease.promised(1, 3, lease.now());
    assertThat(lease.holds(1)).isTrue();
    assertThat(lease.holds(2)).isFalse();

    clocks.advance(Lease.PERIOD_MILLIS / 2 - 1);
    assertThat(lease.holds(1)).isFalse();
  }

  @Test
  void endsByTheWallClockWhileTheMonotonicOneSleeps() {
    lease.begin(1, Set.of(2, 3));
    lease.promised(1, 2, lease.now());
    clocks.jumpWall(Lease.PERIOD_MILLIS);
    assertThat(lease.holds(1)).isFalse();
  }

  @Test
  void onceGivenUpIsLostForTheTerm() {
    lease.begin(1, Set.of(2, 3));
    lease.giveUp(1);
    lease.promised(1, 2, lease.now());
    assertThat(lease.begin(1, Set.of(2, 3))).isFalse();
    assertThat(lease.holds(1)).isFalse();

    assertThat(lease.begin(2, Set.of(2, 3))).isTrue();
    assertThat(lease.holds(2)).isFalse();
  }

  @Test
  void aReplicaThatLetAVotePassPromisesTheOldLeaderNothing() {
    VoteGate gate = new VoteGate(clocks);
    clocks.advance(Lease.PERIOD_MILLIS);
    assertThat(gate.admit(5, false, false)).isTrue();
    assertThat(gate.promise(4)).isFalse();
    assertThat(gate.promise(5)).isTrue();
    assertThat(gate.admit(6, true, false)).isFalse();
  }
}
