package dev.cairn.protocol.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ShardInfoTest {
  private static final List<ShardInfo> WHOLE = List.of(shard(1, 0, Slots.COUNT - 1, 1));

  @Test
  void aSplitCountsOnlyOnceBothHalvesAreKnown() {
    List<ShardInfo> halves = List.of(shard(1, 0, 99, 2), shard(2, 100, Slots.COUNT - 1, 2));

    assertThat(ShardInfo.merge(WHOLE, halves.subList(0, 1))).isEqualTo(WHOLE);
    assertThat(ShardInfo.merge(WHOLE, halves.subList(1, 2))).isEqualTo(WHOLE);
    assertThat(ShardInfo.merge(WHOLE, halves)).isEqualTo(halves);
    assertThat(ShardInfo.merge(halves, WHOLE)).isEqualTo(halves);
  }

  @Property(seed = "1", tries = 200)
  void newsInAnyOrderKeepsEverySlotWithOneShardAndNeverGoesBack(@ForAll long seed) {
    Random random = new Random(seed);
    List<ShardInfo> truth = new ArrayList<>(WHOLE);
    List<ShardInfo> history = new ArrayList<>(WHOLE);
    for (int id = 2; id < 12; id++) {
      int index = random.nextInt(truth.size());
      ShardInfo old = truth.remove(index);
      int at = random.nextInt(old.slots().first(), old.slots().last() + 1);
      List<ShardInfo> parts =
          at == old.slots().first() || random.nextBoolean()
              ? List.of(shard(old.id(), old.slots().first(), old.slots().last(), old.epoch() + 1))
              : List.of(
                  shard(old.id(), old.slots().first(), at - 1, old.epoch() + 1),
                  shard(id, at, old.slots().last(), old.epoch() + 1));
      truth.addAll(index, parts);
      history.addAll(parts);
    }

    List<ShardInfo> known = WHOLE;
    for (int round = 0; round < 10; round++) {
      List<ShardInfo> next =
          ShardInfo.merge(known, history.stream().filter(_ -> random.nextInt(3) == 0).toList());
      int slot = 0;
      for (ShardInfo shard : next) {
        assertThat(shard.slots().first()).isEqualTo(slot);
        assertThat(known)
            .noneMatch(old -> old.slots().overlaps(shard.slots()) && old.epoch() > shard.epoch());
        slot = shard.slots().last() + 1;
      }
      assertThat(slot).isEqualTo(Slots.COUNT);
      known = next;
    }
    assertThat(ShardInfo.merge(known, history)).isEqualTo(truth);
  }

  private static ShardInfo shard(int id, int first, int last, int epoch) {
    return new ShardInfo(id, new SlotRange(first, last), Members.founding(epoch, List.of(1)));
  }
}
