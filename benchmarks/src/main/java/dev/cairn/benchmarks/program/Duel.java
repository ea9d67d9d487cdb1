package dev.cairn.benchmarks.program;

import com.google.common.math.Quantiles;
import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Driver;
import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.bench.Measurement;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Cairn and a peer take turns, so that a slow spell of the machine falls on both. */
public final class Duel {
  /** One timed run. */
  public interface Run {
    double perSecond() throws InterruptedException;
  }

  private static final int ROUNDS = 3;

  private Duel() {}

  /** The median rate of each, and their ratio. */
  public static String of(Object what, Run cairn, String name, Run peer)
      throws InterruptedException {
    double[][] rates = new double[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      rates[0][round] = cairn.perSecond();
      rates[1][round] = peer.perSecond();
    }
    double own = Quantiles.median().compute(rates[0]);
    double other = Quantiles.median().compute(rates[1]);
    return "%s: Cairn %s, %s %s a second, %.2fx"
        .formatted(what, Figures.whole(own), name, Figures.whole(other), own / other);
  }

  /** Under the load driver, once both are loaded and warm. */
  public static String of(
      Store cairn,
      String name,
      Store peer,
      List<Workload> workloads,
      Dataset dataset,
      Terminal terminal)
      throws InterruptedException {
    List<Driver> drivers =
        Stream.of(cairn, peer).map(store -> new Driver(store, dataset, terminal)).toList();
    for (Driver driver : drivers) {
      driver.load();
      driver.warmUp(workloads, Duration.ofSeconds(14));
    }
    List<String> results = new ArrayList<>();
    for (Workload workload : workloads) {
      results.add(
          of(
              workload,
              () -> rate(drivers.get(0), workload),
              name,
              () -> rate(drivers.get(1), workload)));
    }
    return String.join("; ", results);
  }

  private static double rate(Driver driver, Workload workload) throws InterruptedException {
    Measurement measured = driver.run(workload, Duration.ofSeconds(3));
    if (measured.firstError() != null) {
      throw Failure.from(measured.firstError());
    }
    return measured.opsPerSecond();
  }
}
