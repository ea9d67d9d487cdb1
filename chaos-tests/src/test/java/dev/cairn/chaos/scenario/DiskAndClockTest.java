package dev.cairn.chaos.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.CairnException;
import dev.cairn.client.Scan;
import dev.cairn.client.Ttl;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("native")
class DiskAndClockTest extends Scenarios {
  private static final Duration DAY = Duration.ofDays(1);

  @Override
  boolean preloaded() {
    return true;
  }

  @Test
  void powerCutsDuringAndJustAfterASnapshotLeaveTheNodeWhole() {
    Random random = new Random(1);
    leaveBehind(follower);
    long installed = snapshotsInstalled(follower);
    AtomicInteger pieces = new AtomicInteger();
    bed.relay().liftAll();
    bed.relay()
        .impose(
            Rule.stall(frame ->
                frame.to() == follower
                    && frame.bytes().length > 1_000_000
                    && pieces.incrementAndGet() > 1));
    await().atMost(PATIENCE).until(() -> pieces.get() > 1);
    bed.kill(List.of(follower));
    bed.losePower(follower, random);

    bed.heal();
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(2))
        .until(() -> snapshotsInstalled(follower) > installed);
    bed.kill(bed.nodes());
    bed.nodes().forEach(node -> bed.losePower(node, random));

    heal();
    assertThat(data.stream(Scan.prefix("ballast"))).hasSize(40);
  }

  @Test
  void aNodeThatCannotSyncItsVoteStops() {
    bed.doom(follower);
    bed.machine(follower).failSyncs();
    bed.kill(List.of(leader));

    assertThat(bed.cluster().onExit(follower).join()).isEqualTo(1);
    assertThat(bed.log(follower)).contains("Input/output error");
    assertThat(bed.leaders()).containsExactly(Testbed.NOBODY);
  }

  @Test
  void aFullDiskGivesAClearErrorAndACleanRejoin() {
    bed.doom(follower);
    bed.machine(follower).leaveFree(0);
    await()
        .atMost(PATIENCE)
        .until(() -> {
          outrunTheLog(5);
          return !bed.cluster().isRunning(follower);
        });
    bed.start(follower);

    assertThat(bed.cluster().onExit(follower).join()).isEqualTo(1);
    assertThat(
            bed.log(follower)
                .lines()
                .filter(line -> line.startsWith("cairn: ") && line.contains("No space left")))
        .hasSize(2);
    data.put("served by the others", "yes");
  }

  @Test
  void nearlyFullDisksTakeDeletesAndNothingElse() {
    data.put("expendable", "yes");
    bed.nodes().forEach(node -> bed.machine(node).leaveFree(1 << 20));
    await().atMost(PATIENCE).until(() -> !takesPuts());

    assertThat(data.delete("expendable")).isTrue();
    assertThat(value("expendable")).isNull();

    bed.heal();
    await().atMost(PATIENCE).until(this::takesPuts);
  }

  @Test
  void aLaggingFollowerWithAFastClockExpiresNothing() {
    bed.machine(follower).shiftClock(DAY);
    data.put("extended", "alive", Ttl.of(Duration.ofSeconds(3)));
    Instant firstEnd = data.get("extended").orElseThrow().expiresAt().orElseThrow();
    isolate(follower);
    data.expire("extended", Ttl.of(Duration.ofHours(1)));
    await().until(() -> Instant.now().isAfter(firstEnd));

    promote(follower);

    assertThat(value("extended")).isEqualTo("alive");
  }

  @Test
  void aLeaderWhoseClockJumpsADayAndBackKeepsTime() {
    data.put("for an hour", "alive", Ttl.of(Duration.ofHours(1)));
    for (Duration offset : List.of(DAY, Duration.ZERO)) {
      bed.machine(leader).shiftClock(offset);
      Instant called = Instant.now();
      data.put("for a moment", "alive", Ttl.of(Duration.ofMillis(1_500)));
      await().until(() -> value("for a moment") == null);
      assertThat(Instant.now()).isAfter(called.plusSeconds(1));
      assertThat(value("for an hour")).isEqualTo("alive");
    }
  }

  private boolean takesPuts() {
    try {
      data.put("growth", "x");
      return true;
    } catch (CairnException e) {
      assertThat(e.reason()).isEqualTo(CairnException.Reason.FULL);
      return false;
    }
  }
}
