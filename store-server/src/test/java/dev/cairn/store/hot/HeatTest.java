package dev.cairn.store.hot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Advice;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.net.Address;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rounds are simulated. The margins are many times the sampling error. */
class HeatTest {
  private static final int ROUNDS_PER_SECOND = 5;

  private final Heat heat = new Heat();
  private final Random random = new Random(1);
  private ClusterMap map = map(3);
  private int valueBytes = 100;

  @ParameterizedTest
  @ValueSource(ints = {1_000, 20_000, 500_000})
  void aKeyWithOneTwentiethIsFoundWithinASecondAndUniformTrafficHasNone(int perSecond) {
    for (int second = 0; second < 3; second++) {
      run(perSecond, 0, 0);
      assertThat(heat.keys()).isEmpty();
    }

    run(perSecond, 20, 0);

    assertThat(heat.keys())
        .singleElement()
        .satisfies(key -> {
          assertThat(key.key()).asString(UTF_8).isEqualTo("hot");
          assertThat(key.reads()).isBetween(perSecond / 40L, perSecond / 10L);
        });
    run(perSecond, 0, 0);
    assertThat(heat.keys()).isEmpty();
  }

  @Test
  void aLargeValueIsFoundByItsBytesAndSpreadOverAtMostTenNodes() {
    map = map(12);
    valueBytes = 64 << 10;

    run(50_000, 250, 0);

    assertThat(heat.keys())
        .singleElement()
        .satisfies(key -> assertThat(key.zone()).hasSize(10).doesNotHaveDuplicates());
    assertThat(read("hot").spread()).containsExactly(0);
    assertThat(read("cold")).isEqualTo(Advice.NONE);
  }

  @Test
  void aKeyThatChangesAsOftenAsItIsReadIsListedButNotCopied() {
    valueBytes = 64 << 10;

    run(5_000, 5, 5);

    assertThat(heat.keys())
        .singleElement()
        .satisfies(key -> assertThat(key.writes()).isBetween(500L, 2_000L));
    assertThat(read("hot")).isEqualTo(Advice.NONE);
  }

  @Test
  void aSmallValueIsSpreadOnlyOnceItsRequestsAreABurden() {
    run(20_000, 4, 0);
    assertThat(read("hot")).isEqualTo(Advice.NONE);

    run(400_000, 4, 0);
    assertThat(read("hot").spread()).containsExactly(0);
  }

  @Test
  void nothingIsSpreadOnOneNodeOrWithTheZoneOffOrPastANamespacesLimit() {
    valueBytes = 64 << 10;
    for (ClusterMap each :
        List.of(
            map(1),
            map(3).withSetting(ClusterSetting.HOT_ZONE, 0),
            map(3)
                .withTenants(
                    Tenants.FIRST.set(
                        NamespaceInfo.DEFAULT_ID, Map.of(NamespaceSetting.MAX_OPS, 1_000_000L))))) {
      map = each;
      run(5_000, 2, 0);

      assertThat(read("hot")).isEqualTo(new Advice(List.of(0), List.of(), 0, false));
    }
  }

  /** One second, in which every so-manieth operation reads the hot key, and likewise writes it. */
  private void run(int perSecond, int readEvery, int writeEvery) {
    Write put = new Write.Put("hot".getBytes(UTF_8), null, new byte[valueBytes], Write.ANY, null);
    Result small = new Result.Found(new byte[100], 1, 0);
    Result large = new Result.Found(new byte[valueBytes], 1, 0);
    for (int round = 0; round < ROUNDS_PER_SECOND; round++) {
      for (int i = 0; i < perSecond / ROUNDS_PER_SECOND; i++) {
        boolean hot = readEvery > 0 && i % readEvery == 0;
        heat.answered(
            tenant(),
            get(hot ? "hot" : "key" + random.nextInt(100_000)),
            Reply.Served.of(List.of(hot ? large : small), 0));
        if (writeEvery > 0 && i % writeEvery == 0) {
          heat.written(
              tenant(), List.of(put), Reply.Served.of(List.of(new Result.Written(1, 0)), 0));
        }
      }
      heat.judge(1.0 / ROUNDS_PER_SECOND, map, 1);
    }
  }

  private Advice read(String key) {
    Reply reply = Reply.Served.of(List.of(new Result.Found(new byte[valueBytes], 1, 0)), 0);
    return ((Reply.Served) heat.answered(tenant(), get(key), reply)).adviceOrNone();
  }

  private NamespaceInfo tenant() {
    return map.tenants().byId().get(NamespaceInfo.DEFAULT_ID);
  }

  private static List<Read> get(String key) {
    return List.of(Read.Get.of(key.getBytes(UTF_8)));
  }

  private static ClusterMap map(int stores) {
    List<NodeInfo> nodes =
        IntStream.rangeClosed(1, stores)
            .mapToObj(id ->
                new NodeInfo(
                    id,
                    new Address("127.0.0.1", id),
                    "",
                    Set.of(NodeInfo.Role.STORE),
                    NodeInfo.State.ACTIVE,
                    false))
            .toList();
    return ClusterMap.founding(
        "", nodes, Members.founding(1, List.of(1)), List.of(), Map.of(), Level.LATEST);
  }
}
