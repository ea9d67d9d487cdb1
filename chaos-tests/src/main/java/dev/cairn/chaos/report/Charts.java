package dev.cairn.chaos.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.Operation;
import dev.cairn.chaos.nemesis.Episode;
import dev.cairn.chaos.run.Run;
import dev.cairn.cli.terminal.Text;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/** Latency and throughput over a run, on top of its faults. */
final class Charts {
  private static final int LEFT = 70;
  private static final int TOP = 24;
  private static final int PLOT = 200;
  private static final int COLUMNS = 200;

  /** Latencies run from 0.1 ms to 100 s. */
  private static final int DECADES = 6;

  private final List<Episode> episodes;
  private final List<Operation> ended;
  private final long endMicros;

  Charts(Run run) {
    this.episodes = run.episodes();
    this.ended =
        run.clientOperations().stream().filter(operation -> operation.answer() != null).toList();
    this.endMicros = 1 + ended.stream().mapToLong(Operation::endMicros).max().orElse(0);
  }

  /** A dot for each operation, at the time of its call. Dots that would coincide are drawn once. */
  String latency() {
    Svg svg = frame();
    List<String> labels = List.of("0.1 ms", "1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s");
    for (int decade = 0; decade <= DECADES; decade++) {
      level(svg, (double) decade / DECADES, labels.get(decade));
    }
    for (Event.Type outcome : List.of(Event.Type.OK, Event.Type.FAIL, Event.Type.INFO)) {
      Set<List<Long>> drawn = new HashSet<>();
      for (Operation operation : ended) {
        long micros = operation.call().micros();
        double y = y(Math.log10(Math.max(100, operation.endMicros() - micros) / 100.0) / DECADES);
        if (operation.outcome() == outcome
            && drawn.add(List.of(Math.round(svg.x(micros) / 3), Math.round(y / 3)))) {
          svg.dot(Text.word(outcome), micros, y);
        }
      }
    }
    return svg.toString();
  }

  String throughput() {
    long columnMicros = endMicros / COLUMNS + 1;
    double[] rates = new double[COLUMNS];
    ended.stream()
        .filter(Operation::isOk)
        .forEach(
            operation -> rates[(int) (operation.endMicros() / columnMicros)] += 1e6 / columnMicros);
    long top = 4 * roundUp(Arrays.stream(rates).max().orElse(0) / 4);
    Svg svg = frame();
    for (int quarter = 0; quarter <= 4; quarter++) {
      level(svg, quarter / 4.0, top * quarter / 4 + "/s");
    }
    for (int i = 0; i < COLUMNS; i++) {
      svg.box(
          "ok",
          i * columnMicros,
          (i + 1) * columnMicros,
          y(rates[i] / top),
          PLOT * rates[i] / top,
          Math.round(rates[i]) + "/s");
    }
    return svg.toString();
  }

  private Svg frame() {
    Svg svg = new Svg(TOP + PLOT + 24, LEFT, 0, endMicros);
    for (int i = 0; i < episodes.size(); i++) {
      Episode episode = episodes.get(i);
      svg.box("fault", episode.startMicros(), episode.healedMicros(), TOP, PLOT, episode);
      svg.box("recovery", episode.healedMicros(), episode.servedMicros(), TOP, PLOT, "recovering");
      svg.text("start", svg.x(episode.startMicros()), TOP - 6, i + 1);
    }
    long stepSeconds = roundUp(endMicros / 1e7);
    for (long seconds = 0; seconds * 1e6 <= endMicros; seconds += stepSeconds) {
      svg.text("middle", svg.x(SECONDS.toMicros(seconds)), TOP + PLOT + 18, seconds + " s");
    }
    return svg;
  }

  private static void level(Svg svg, double share, String label) {
    svg.rule(y(share));
    svg.text("end", LEFT - 6, y(share) + 4, label);
  }

  private static double y(double share) {
    return TOP + PLOT * (1 - Math.min(1, share));
  }

  /** The next of 1, 2, 5, 10, 20 and so on. */
  private static long roundUp(double value) {
    return LongStream.iterate(1, power -> power * 10)
        .flatMap(power -> LongStream.of(power, 2 * power, 5 * power))
        .filter(step -> step >= value)
        .findFirst()
        .orElseThrow();
  }
}
