package dev.cairn.protocol.unit;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.net.Address;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinkageTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 1, 2})
  void runsBehaveLikeAnArrayAndStayJoined(long seed) {
    Random random = new Random(seed);
    Runs<Integer> runs = Runs.all(0);
    int[] model = new int[Slots.COUNT];
    for (int step = 0; step < 200; step++) {
      SlotRange slots = anySlots(random);
      int value = random.nextInt(3);
      runs.set(slots, value);
      Arrays.fill(model, slots.first(), slots.last() + 1, value);

      assertThat(runs.within(SlotRange.ALL))
          .isEqualTo(
              IntStream.range(0, Slots.COUNT)
                  .filter(slot -> slot == 0 || model[slot] != model[slot - 1])
                  .boxed()
                  .collect(toMap(slot -> slot, slot -> model[slot])));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 2, 3, 4})
  void recordsThatHaveHeardEachOtherAgreeWhateverWasDoneMeanwhile(long seed) {
    Random random = new Random(seed);
    Linkage all = Linkage.founded(7, unit(0)).with(1, unit(1)).with(2, unit(2));
    List<Linkage> records = new ArrayList<>(List.of(all, all.seenBy(1), all.seenBy(2)));
    for (int step = 0; step < 200; step++) {
      int at = random.nextInt(3);
      Linkage own = records.get(at);
      SlotRange slots = anySlots(random);
      records.set(
          at,
          switch (random.nextInt(6)) {
            case 0 -> own.takeOver(slots);
            case 1, 2 ->
                own.handOver(slots, own.homeRuns().at(slots.first()).epoch(), random.nextInt(3));
            default -> own.merge(records.get(random.nextInt(3)));
          });
    }

    assertThat(
            records.stream()
                .map(own -> records.stream().reduce(own, Linkage::merge).homes())
                .distinct())
        .hasSize(1);
  }

  @Test
  void onlyTheHomeHandsOverAndOnlyOnce() {
    Linkage link = Linkage.founded(7, unit(0)).with(1, unit(1)).with(2, unit(2));
    Linkage handed = link.handOver(SlotRange.ALL, Home.FIRST.epoch(), 1);

    assertThat(handed.homeSlots(1)).containsExactly(SlotRange.ALL);
    assertThat(handed.handOver(SlotRange.ALL, Home.FIRST.epoch(), 2)).isEqualTo(handed);
    assertThat(link.seenBy(1).handOver(SlotRange.ALL, Home.FIRST.epoch(), 2).homes())
        .isEqualTo(link.homes());
  }

  private static Unit unit(int number) {
    return new Unit(
        "cluster" + number, 1, List.of(new Address("127.0.0.1", 1 + number)), number, false);
  }

  private static SlotRange anySlots(Random random) {
    int first = 1_024 * random.nextInt(16);
    return new SlotRange(first, 1_024 * random.nextInt(first / 1_024 + 1, 17) - 1);
  }
}
