package dev.cairn.consensus.raft;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.consensus.time.ManualClocks;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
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
    Followers followers = new Followers(clocks);
    followers.heard(2, 100);
    followers.heard(3, 40);
    assertThat(followers.anyShortOf(50)).isTrue();
    assertThat(followers.anyShortOf(40)).isFalse();

    clocks.advance(10_000);
    assertThat(followers.anyShortOf(50)).isFalse();
  }

  @Test
  void onlyAnAcknowledgementThatIsNotNeededWaitsAndNoneIsOvertaken() {
    ScheduledExecutorService stuck = Executors.newSingleThreadScheduledExecutor();
    var _ = stuck.submit(() -> new CountDownLatch(1).await(1, MINUTES));
    List<String> passed = new ArrayList<>();
    Rests rests = new Rests(stuck);
    rests.among(Set.of(2, 3));

    rests.acknowledge(2, 7, () -> passed.add("2 has 7"));
    rests.acknowledge(3, 7, () -> passed.add("3 has 7"));
    assertThat(passed).containsExactly("2 has 7");

    rests.acknowledge(3, 8, () -> passed.add("3 has 8"));
    assertThat(passed).containsExactly("2 has 7", "3 has 7", "3 has 8");
    stuck.shutdownNow();
  }

  @Test
  void aFollowerRefusesSmallEntriesBeforeTheyFillItsQueue() {
    Backlog backlog = new Backlog();
    assertThat(
            IntStream.range(0, GroupOptions.QUEUE_SIZE)
                .takeWhile(previous -> backlog.admit(previous, 1, 100, previous, 0))
                .count())
        .isBetween(100L, GroupOptions.QUEUE_SIZE - 100L);
  }
}
