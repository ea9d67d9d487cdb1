package dev.cairn.benchmarks.compare;

import com.google.common.math.Quantiles;
import dev.cairn.benchmarks.trial.Plan;
import dev.cairn.benchmarks.trial.Score;
import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.terminal.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The runs of all systems, reduced to medians and to ratios against Cairn. */
final class Standings {
  static final String CAIRN = "cairn";

  private static final String NOTHING = "-";

  /** By workload, then by system. */
  private final Map<String, Map<String, List<Score>>> runs = new LinkedHashMap<>();

  void add(Score run) {
    runs.computeIfAbsent(run.workload(), _ -> new LinkedHashMap<>())
        .computeIfAbsent(run.system(), _ -> new ArrayList<>())
        .add(run);
  }

  /** The median of each figure, and the errors of all runs. */
  List<Score> medians() {
    return runs.values().stream()
        .flatMap(bySystem -> bySystem.values().stream())
        .map(Standings::median)
        .toList();
  }

  Table table() {
    Table table =
        new Table(
            "WORKLOAD", "SYSTEM", "OPS/S", "RANGE", "P50 MS", "P99 MS", "ERRORS", "CAIRN HAS");
    for (Map<String, List<Score>> bySystem : runs.values()) {
      List<Score> cairn = bySystem.get(CAIRN);
      for (List<Score> rounds : bySystem.values()) {
        Score score = median(rounds);
        boolean failover = score.workload().equals(Plan.FAILOVER);
        table.add(
            score.workload(),
            score.system(),
            failover ? NOTHING : Figures.whole(score.opsPerSecond()),
            failover ? NOTHING : range(rounds),
            Figures.millis(score.p50Micros()),
            Figures.millis(score.p99Micros()),
            score.errors(),
            cairn == null || score.system().equals(CAIRN) ? NOTHING : ratio(median(cairn), score));
      }
    }
    return table;
  }

  private static String range(List<Score> rounds) {
    var rates = rounds.stream().mapToDouble(Score::opsPerSecond).summaryStatistics();
    return Figures.whole(rates.getMin()) + "-" + Figures.whole(rates.getMax());
  }

  /** How many times as fast as the best peer Cairn is, by workload. */
  Map<String, Double> leads() {
    Map<String, Double> leads = new LinkedHashMap<>();
    runs.forEach((workload, bySystem) ->
        bySystem.forEach((system, rounds) -> {
          if (!system.equals(CAIRN) && bySystem.containsKey(CAIRN)) {
            leads.merge(workload, lead(median(bySystem.get(CAIRN)), median(rounds)), Math::min);
          }
        }));
    return leads;
  }

  private static String ratio(Score cairn, Score peer) {
    return isConcurrent(peer)
        ? String.format(
            Locale.ROOT,
            "%.2fx the ops/s, %.2fx the p99",
            lead(cairn, peer),
            (double) cairn.p99Micros() / (double) peer.p99Micros())
        : String.format(Locale.ROOT, "%.2fx the p50", 1 / lead(cairn, peer));
  }

  /** Where calls come one at a time, what matters is how long each takes. */
  private static double lead(Score cairn, Score peer) {
    return isConcurrent(peer)
        ? cairn.opsPerSecond() / peer.opsPerSecond()
        : (double) peer.p50Micros() / (double) cairn.p50Micros();
  }

  private static boolean isConcurrent(Score score) {
    return Arrays.stream(Workload.values())
        .anyMatch(known -> known.toString().equals(score.workload()) && known.inFlight() > 1);
  }

  private static Score median(List<Score> rounds) {
    return new Score(
        rounds.get(0).system(),
        rounds.get(0).workload(),
        median(rounds, Score::opsPerSecond),
        Math.round(median(rounds, Score::p50Micros)),
        Math.round(median(rounds, Score::p99Micros)),
        rounds.stream().mapToLong(Score::errors).sum());
  }

  private static double median(List<Score> rounds, ToDoubleFunction<Score> figure) {
    return Quantiles.median().compute(rounds.stream().mapToDouble(figure).toArray());
  }
}
