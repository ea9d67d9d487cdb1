package dev.cairn.consensus.time;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterClockTest {
  private static final long DAY = 86_400_000;

  private final ManualClocks clocks = new ManualClocks();
  private final long truth = clocks.wallMillis();
  private final ClusterClock clock = new ClusterClock(clocks, () -> 3, false);

  @Test
  void isNotTrustedUntilAPeerIsHeard() {
    assertThat(clock.isAnchored()).isFalse();
    clock.hear(2, truth, 0, 0);
    assertThat(clock.isAnchored()).isTrue();
    assertThat(new ClusterClock(clocks, () -> 1, true).isAnchored()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {DAY, -DAY})
  void ignoresAJumpOfItsOwnWallClock(long jump) {
    clock.hear(2, truth, truth, 0);
    clock.hear(3, truth, truth, 0);
    clocks.jumpWall(jump);
    clocks.advance(5_000);
    clock.adjust();
    assertThat(clock.nowMillis()).isEqualTo(truth + 5_000);
  }

  @ParameterizedTest
  @ValueSource(longs = {DAY, -DAY})
  void ignoresOneWrongPeer(long error) {
    clock.hear(2, truth + error, truth, 0);
    assertThat(clock.nowMillis()).isEqualTo(truth);
    clock.hear(3, truth, truth, 0);
    assertThat(clock.nowMillis()).isEqualTo(truth);
  }

  @ParameterizedTest
  @ValueSource(longs = {DAY, -DAY})
  void startedWithAWrongClockTakesTheTimeOfItsOnePeer(long error) {
    clocks.jumpWall(error);
    clock.hear(2, truth, truth, 0);
    assertThat(clock.nowMillis()).isEqualTo(truth);
  }

  @ParameterizedTest
  @ValueSource(longs = {DAY, -DAY})
  void waitsForAThirdClockWhenTwoDisagreeAndNoTimeWasAgreed(long error) {
    clock.hear(2, truth + error, 0, 0);
    assertThat(clock.isAnchored()).isFalse();
    clock.hear(3, truth, 0, 0);
    assertThat(clock.isAnchored()).isTrue();
    assertThat(clock.nowMillis()).isEqualTo(truth);
  }

  @Test
  void theWrongClockOfANodeThatIsDownDoesNotSideWithAnother() {
    clock.hear(2, truth + DAY, truth, 0);
    clocks.advance(5_000);
    clock.hear(3, truth + 5_000 + DAY, truth + 5_000, 5_000);
    assertThat(clock.nowMillis()).isEqualTo(truth + 5_000);
  }

  @Test
  void aNodeThatHoldsEveryReplicaWaitsOnlyBrieflyForOthers() {
    ClusterClock sole = new ClusterClock(clocks, () -> 2, true);
    assertThat(sole.isAnchored()).isFalse();
    clocks.advance(5_000);
    sole.adjust();
    clock.adjust();
    assertThat(sole.isAnchored()).isTrue();
    assertThat(clock.isAnchored()).isFalse();
  }

  @Test
  void followsAMajorityThatIsCorrected() {
    clock.hear(2, truth, truth, 0);
    clock.hear(2, truth + DAY, truth, 0);
    clock.hear(3, truth + DAY, truth, 0);
    assertThat(clock.nowMillis()).isEqualTo(truth + DAY);
  }
}
