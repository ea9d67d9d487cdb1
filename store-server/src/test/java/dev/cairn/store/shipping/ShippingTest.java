package dev.cairn.store.shipping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Home;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Unit;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Parcels;
import dev.cairn.store.storage.TestShard;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShippingTest {
  private static final Unit UNIT = new Unit("a", 1, List.of(), 0, false);
  private static final Linkage LINK =
      Linkage.founded(7, UNIT).with(1, new Unit("b", 1, List.of(), 1, false));
  private static final SlotRange LOWER = new SlotRange(0, 8_191);

  @AutoClose private TestShard shard;

  @BeforeEach
  void link(@TempDir Path directory) {
    shard = new TestShard(directory);
    shard.alter(tenants -> tenants.link(1, 1, LINK));
  }

  @Test
  void aPageHasOnlyTheLastChangeOfEachKey() {
    IntStream.range(0, 50).forEach(i -> shard.write(TestShard.put("b", "value " + i)));

    List<String> values = new ArrayList<>();
    Pairs.unpack(
        Parcels.open(pull().parcel()),
        (_, value) -> values.add(new String(new Item(value).value(), UTF_8)));
    assertThat(values).containsExactly("value 49");
  }

  /**
   * A unit that took the later figures for its own would hide the next home's writes from
   * stranding.
   */
  @Test
  void aTenureThatHasEndedVouchesForNothingAfterItsFence() {
    shard.write(TestShard.put("b", "last"));
    ShardState fenced = shard.data.state();
    shard.alter(tenants ->
        tenants.relink(1, LINK.id(), link -> link.handOver(LOWER, Home.FIRST.epoch(), 1)));
    shard.nowMillis += 1_000;

    assertThat(shard.write(TestShard.put("a", "in the upper half")))
        .isInstanceOf(Result.Written.class);
    assertThat(shard.write(TestShard.put("b", "late"))).isInstanceOf(Result.Refused.class);
    assertThat(pull())
        .extracting(Answer.Changes::rest, Answer.Changes::version, Answer.Changes::timeMillis)
        .containsExactly(Answer.Rest.NOTHING_EVER, fenced.lastVersion(), fenced.timeMillis());
  }

  private Answer.Changes pull() {
    var pull = new Ask.Pull(LOWER, Home.FIRST.epoch(), Map.of(0, 0L), false, null);
    return (Answer.Changes)
        new Shipping(shard.data, new Invalidations())
            .answer(1, new Read.Link(LINK.id(), pull), shard.nowMillis);
  }
}
