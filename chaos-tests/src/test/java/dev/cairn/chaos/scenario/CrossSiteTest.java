package dev.cairn.chaos.scenario;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.chaos.unit.Takeover;
import dev.cairn.chaos.unit.TwoUnits;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Scan;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted faults between two units of one node each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CrossSiteTest {
  private static final SlotRange LOWER = new SlotRange(0, 8_191);

  private TwoUnits units;

  @BeforeAll
  void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    units = new TwoUnits(directory, 1, false, Testbed.QUICK_START);
    units.link();
  }

  @BeforeEach
  void giveEachUnitHalf() {
    units.admin(0).bringHome(LOWER);
    units.admin(1).bringHome(new SlotRange(8_192, Slots.COUNT - 1));
  }

  @AfterEach
  void heal() {
    units.heal();
  }

  @AfterAll
  void stop() {
    units.close();
  }

  @Test
  void oneWriteInEachUnitHasOneEffectAndThenTheLinkFallsSilent() throws InterruptedException {
    try (Cairn both = units.connect(0, Duration.ofSeconds(30))) {
      Stream.of("{b}once", "{a}once").forEach(key -> both.namespace("default").counter(key).add(1));
      units.awaitEqual();
      List<Long> indexes = logIndexes();
      Thread.sleep(2_500);

      assertThat(logIndexes())
          .as("the log entries, each but that of the digest")
          .isEqualTo(indexes.stream().map(index -> index + 1).toList());
      assertThat(units.data(1).localCopy().getAll(List.of("{b}once", "{a}once")).values())
          .map(Entry::value)
          .containsExactly("1", "1");
    }
  }

  @Test
  void killedSendersAndAPausePastTheRetentionLeaveTheUnitsEqual() throws InterruptedException {
    IntStream.range(0, 2).forEach(unit -> keep(unit, Duration.ofMillis(200)));
    try (Cairn both = units.connect(0, Duration.ofSeconds(30))) {
      Namespace<String, String> data = both.namespace("default");
      write(data, "first");
      units.bed(0).kill(List.of(0));
      units.heal();
      write(data, "second");
      units.awaitEqual();
      units.imposeOnLink(Rule::reset);
      data.deleteAll(IntStream.range(0, 100).mapToObj(i -> "mixed" + i).toList());
      units.await(
          "both journals were trimmed",
          () ->
              units.admin(0).status().flows().stream().allMatch(flow -> flow.uncopiedSlots() > 0));
      units.heal();
      units.awaitEqual();

      assertThat(units.data(1).localCopy().stream(Scan.prefix("mixed")))
          .hasSize(400)
          .allMatch(key -> key.getValue().value().equals("second"));
    } finally {
      IntStream.range(0, 2).forEach(unit -> keep(unit, Duration.ZERO));
    }
  }

  @Test
  void aFollowerThatMissedASplitCatchesUpFromTheParentsJournal() {
    units.imposeOnLink(Rule::reset);
    units.data(0).put("{b}split", "before");
    units.bed(0).client().admin().placement().splitAt(Slots.of(new byte[] {'b'}));
    units
        .bed(0)
        .await(
            "the shard had split",
            status ->
                status.healthy()
                    && status.shards().stream()
                        .anyMatch(shard -> shard.slots().first() == Slots.of(new byte[] {'b'})));
    units.data(0).append("{b}split", " and after");

    assertThat(units.admin(0).status().flows())
        .allMatch(flow -> flow.uncopiedSlots() == 0)
        .anyMatch(flow -> flow.lag().orElseThrow().bytes() > 0);
    units.heal();
    units.awaitEqual();
  }

  @Test
  void aKeyIsStrandedOnceForEachForcedSwitchAndADeleteEvenWithNoJournal() {
    keep(0, Duration.ofMillis(200));
    for (String round : List.of("first", "second")) {
      units.admin(0).bringHome(SlotRange.ALL);
      units.data(0).put("{b}gone", round);
      units.awaitEqual();
      units.imposeOnLink(Rule::reset);
      units.data(0).batch().put("{b}twice", round).delete("{b}gone").run();
      units.await(
          "the journal was trimmed",
          () -> units.admin(0).status().flows().get(0).uncopiedSlots() > 0);
      units.admin(1).takeOver(SlotRange.ALL);
      units.heal();
      units.awaitEqual();
    }
    keep(0, Duration.ZERO);

    assertThat(
            units.admin(0).stranded().stream()
                .filter(shelf -> shelf.deletes().get(Text.bytes("{b}gone")).isPresent())
                .map(shelf ->
                    Text.of(shelf.keys().get(Text.bytes("{b}twice")).orElseThrow().value())))
        .containsExactly("first", "second");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterAForcedSwitchEveryAcknowledgedWriteIsPresentOrStranded(boolean dies) {
    assertThat(Takeover.perform(units, 0, dies, new Random(dies ? 1 : 2))).isEmpty();

    units.admin(0).discardStranded();
    assertThat(units.admin(0).stranded().stream().flatMap(shelf -> shelf.keys().stream(Scan.all())))
        .isEmpty();
  }

  private List<Long> logIndexes() {
    return IntStream.range(0, 2)
        .mapToObj(unit -> units.bed(unit).client().admin())
        .flatMap(admin -> admin.shards().stream().map(shard -> admin.verify(shard).index()))
        .toList();
  }

  private void keep(int unit, Duration changes) {
    units
        .bed(unit)
        .client()
        .admin()
        .namespace("default")
        .set(NamespaceOptions.none().changes(changes));
  }

  private static void write(Namespace<String, String> data, String value) {
    data.putAll(IntStream.range(0, 500).boxed().collect(toMap(i -> "mixed" + i, _ -> value)));
  }
}
