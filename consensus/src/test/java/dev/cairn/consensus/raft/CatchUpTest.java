package dev.cairn.consensus.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.consensus.time.ManualClocks;
import org.junit.jupiter.api.Test;

class CatchUpTest {
  private static final int LARGE = 5 << 20;

  @Test
  void aFollowerRefusesEntriesOnlyWhileApplyingCanMakeRoom() {
    Backlog backlog = new Backlog();
    for (int previous = 0; previous < 4; previous++) {
      assertThat(backlog.admit(previous, 1, LARGE, 0, 0)).as("nothing is committed").isTrue();
    }
    assertThat(backlog.admit(4, 1, LARGE, 4, 1)).isFalse();
    assertThat(backlog.admit(4, 1, LARGE, 4, 3)).isTrue();
  }

  @Test
  void theLogIsHeldForAFollowerUntilItHasCaughtUpOrFallenSilent() {
    ManualClocks clocks = new ManualClocks();
    Followers followers = new Followers(3, clocks);
    followers.heard(2, 100);
    followers.heard(3, 40);
    assertThat(followers.anyShortOf(50)).isTrue();
    assertThat(followers.anyShortOf(40)).isFalse();

    clocks.advance(10_000);
    assertThat(followers.anyShortOf(50)).isFalse();
  }

  @Test
  void aFollowerMayRestOnlyIfTheOthersMakeAMajority() {
    Followers followers = new Followers(3, new ManualClocks());
    followers.heard(2, 7);
    followers.heard(3, 6);
    assertThat(followers.sufficeWithout(3, 7)).isTrue();
    assertThat(followers.sufficeWithout(2, 7)).isFalse();
  }
}
