package dev.cairn.pd.plan;

import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * What each store should hold. The copies are poured over the stores like water: level, except
 * where a disk is full or the rule on zones gives a zone more or less.
 */
final class Shares {
  private static final int BISECTIONS = 32;

  private Shares() {}

  /** Shares out so many copies of shards that weigh {@code whole} together. */
  static void assign(List<Site> stores, double whole, int replicas) {
    int copies = Math.min(replicas, stores.size());
    Map<String, List<Site>> byZone = stores.stream().collect(groupingBy(site -> site.info.zone()));
    int most = mostPerZone(byZone.values(), copies);
    List<Zone> zones = byZone.values().stream().map(sites -> new Zone(sites, whole, most)).toList();
    double level =
        levelAt(
            whole,
            copies * whole,
            at -> zones.stream().mapToDouble(zone -> zone.takesAt(at)).sum());
    for (Zone zone : zones) {
      double own = levelAt(whole, zone.takesAt(level), zone::holdsAt);
      zone.sites.forEach(site -> site.share = zone.holdsAt(site, own));
    }
  }

  /** The most replicas of a shard that one zone has to take. */
  private static int mostPerZone(Collection<List<Site>> zones, int copies) {
    return IntStream.rangeClosed(1, copies)
        .filter(
            most -> zones.stream().mapToInt(sites -> Math.min(most, sites.size())).sum() >= copies)
        .findFirst()
        .orElse(1);
  }

  private static double levelAt(double whole, double wanted, DoubleUnaryOperator held) {
    double low = 0;
    double high = whole;
    for (int i = 0; i < BISECTIONS; i++) {
      double middle = (low + high) / 2;
      if (held.applyAsDouble(middle) < wanted) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return high;
  }

  private record Zone(List<Site> sites, double whole, int most) {
    double takesAt(double level) {
      return Math.max(
          Math.min(most - 1, sites.size()) * whole, Math.min(holdsAt(level), most * whole));
    }

    double holdsAt(double level) {
      double sum = 0;
      for (Site site : sites) {
        sum += holdsAt(site, level);
      }
      return sum;
    }

    double holdsAt(Site site, double level) {
      return Math.max(0, Math.min(level, site.load + site.roomBytes));
    }
  }
}
