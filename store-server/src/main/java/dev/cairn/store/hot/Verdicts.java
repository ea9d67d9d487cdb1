package dev.cairn.store.hot;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.HotKey;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.data.Advice;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.engine.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which keys are hot, and what readers should do about each. Immutable. */
final class Verdicts {
  static final Verdicts NONE = new Verdicts(Map.of());

  /** Of the leader's operations or bytes. */
  private static final double MIN_SHARE = 0.03;

  /** Fewer operations a second could be chance. */
  private static final double MIN_RATE = 25;

  /** The same, for a key that moves {@link #HEAVY_BYTES} a second. */
  private static final double MIN_HEAVY_RATE = 8;

  private static final double HEAVY_BYTES = 8 << 20;

  /** A copy has to be fetched at each change, so it must answer several reads in between. */
  private static final double MIN_READS_PER_FETCH = 4;

  /** Asking whether a smaller value has changed costs as much as fetching it. */
  private static final int MIN_KEPT_BYTES = 1 << 10;

  /** A key stays as it is down to this part of each threshold, so that it does not flicker. */
  private static final double SLACK = 0.5;

  /** The further hop itself slows callers that wait for their answers. */
  private static final double SPREAD_SLACK = 0.25;

  private static final int FILTER_SIZE = 1 << 12;

  private record Verdict(HotKey shown, boolean large, boolean worthKeeping) {
    boolean isSpread() {
      return !shown.zone().isEmpty();
    }
  }

  private final Map<Sketch.Name, Verdict> byName;

  /** Spares most other keys the lookup. */
  private final boolean[] filter;

  private Verdicts(Map<Sketch.Name, Verdict> byName) {
    this.byName = byName;
    this.filter =
        new boolean[byName.values().stream().anyMatch(Verdict::worthKeeping) ? FILTER_SIZE : 0];
    byName.values().stream()
        .filter(Verdict::worthKeeping)
        .forEach(verdict -> filter[placeOf(verdict.shown.key())] = true);
  }

  List<HotKey> keys() {
    return byName.values().stream().map(Verdict::shown).toList();
  }

  /** The verdicts that follow these, on the traffic of so many seconds at the node {@code self}. */
  Verdicts next(Sketch sketch, Traffic total, double seconds, ClusterMap map, int self) {
    Map<Sketch.Name, Verdict> next = new HashMap<>();
    sketch.forEach((name, traffic) -> {
      NamespaceInfo tenant = map.tenants().byId().get(name.namespace());
      Verdict before = byName.get(name);
      if (tenant == null || !isHot(traffic, total, seconds, before == null ? 1 : SLACK)) {
        return;
      }
      long staleMillis = tenant.get(NamespaceSetting.MAX_STALENESS);
      double fetches =
          staleMillis == 0
              ? traffic.writes
              : Math.min(traffic.writes, 1e3 * seconds / (double) staleMillis);
      double slack = before != null && before.isSpread() ? SPREAD_SLACK : 1;
      List<Integer> zone = map.hotZone(Slots.of(name.key().bytes()));
      // Only a leader holds a namespace to its limits, so it must see every request.
      boolean spread =
          zone.size() > 1
              && !tenant.isRateLimited()
              && traffic.gets >= slack * MIN_READS_PER_FETCH * zone.size() * fetches
              && strains(traffic, slack * seconds, map);
      // Once readers hold copies, its size shows no more.
      boolean large =
          (before != null && before.large)
              || traffic.bytes >= MIN_KEPT_BYTES * (traffic.gets + traffic.writes);
      next.put(
          name,
          new Verdict(
              new HotKey(
                  tenant.name(),
                  name.key().bytes(),
                  Math.round(traffic.reads / seconds),
                  Math.round(traffic.writes / seconds),
                  Math.round(traffic.bytes / seconds),
                  self,
                  spread ? zone : List.of()),
              large,
              spread
                  || ((large || staleMillis > 0)
                      && traffic.gets > 0
                      && traffic.reads > MIN_READS_PER_FETCH * fetches)));
    });
    return new Verdicts(next);
  }

  /** For the readers of the first {@code answered} reads, or null if there is nothing to say. */
  @Nullable Advice advise(NamespaceInfo tenant, List<Read> reads, int answered) {
    Advice advice = tenant.settings().isEmpty() ? null : bareAdvice(tenant);
    for (int i = 0; i < answered && filter.length > 0; i++) {
      Read.Get get = Read.plainGet(reads.get(i));
      Verdict verdict =
          get == null || !filter[placeOf(get.key())]
              ? null
              : byName.get(new Sketch.Name(tenant.id(), new Key(get.key())));
      if (verdict != null && verdict.worthKeeping) {
        advice = advice == null ? bareAdvice(tenant) : advice;
        advice.worthKeeping().add(i);
        if (verdict.isSpread()) {
          advice.spread().add(i);
        }
      }
    }
    return advice;
  }

  private static Advice bareAdvice(NamespaceInfo tenant) {
    return new Advice(
        new ArrayList<>(),
        new ArrayList<>(),
        tenant.get(NamespaceSetting.MAX_STALENESS),
        tenant.get(NamespaceSetting.LOCAL_CACHE) != 0);
  }

  private static boolean isHot(Traffic key, Traffic total, double seconds, double slack) {
    double rate = key.operations() / seconds / slack;
    boolean byBytes = key.bytes > slack * MIN_SHARE * total.bytes;
    return rate >= MIN_RATE
        ? byBytes || key.operations() > slack * MIN_SHARE * total.operations()
        : byBytes && rate >= MIN_HEAVY_RATE && key.bytes / seconds >= slack * HEAVY_BYTES;
  }

  /** Whether its gets are a burden that is worth a further hop. */
  private static boolean strains(Traffic key, double seconds, ClusterMap map) {
    return map.get(ClusterSetting.HOT_ZONE) != 0
        && key.gets >= MIN_HEAVY_RATE * seconds
        && (key.gets / seconds >= (double) map.get(ClusterSetting.HOT_READS)
            || key.bytes / seconds >= (double) map.get(ClusterSetting.HOT_BYTES));
  }

  private static int placeOf(byte[] key) {
    int end = key.length;
    return (end < 3 ? end : end + 7 * key[end - 1] + 67 * key[end - 2] + 673 * key[end - 3])
        & (FILTER_SIZE - 1);
  }
}
