package dev.cairn.benchmarks.model;

import com.google.common.math.Quantiles;
import dev.cairn.benchmarks.program.Workspace;
import dev.cairn.cli.Program;
import dev.cairn.cli.bench.CairnStore;
import dev.cairn.cli.bench.DatasetOptions;
import dev.cairn.cli.bench.Driver;
import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.bench.Measurement;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.NamespaceOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchmarks/model}. */
@Command(
    name = "benchmarks/model",
    description =
        "Measures caches, ranges, watches and limits. The first needs valkey-server on the PATH.")
public final class DataModel implements Callable<Integer> {
  private static final List<Workload> COMPARED = List.of(Workload.PUT256, Workload.GET256);
  private static final int ROUNDS = 3;

  enum Part {
    CACHE,
    RANGE,
    WATCH,
    LIMIT
  }

  @Option(
      names = "--parts",
      paramLabel = "P",
      split = ",",
      description = "Of cache, range, watch and limit. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Mixin private DatasetOptions data;
  @Mixin private Workspace workspace;

  private final Terminal terminal;

  private DataModel(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    Program.run(DataModel::new, args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (Part part : parts) {
      Path directory = workspace.create(Text.word(part));
      try (LocalCluster cluster =
          LocalCluster.in(directory).nodes(part == Part.CACHE ? 1 : 3).build()) {
        cluster.startAll();
        cluster.awaitBalanced(Duration.ofMinutes(1));
        terminal.println(
            switch (part) {
              case CACHE -> compareCache(cluster, directory);
              case RANGE -> Trials.ranges(cluster.addresses());
              case WATCH -> Trials.watch(cluster.addresses());
              case LIMIT -> Trials.limits(cluster.addresses());
            });
        terminal.flush();
      }
      workspace.delete(directory);
    }
    return 0;
  }

  /** The two take turns, so that a slow spell of the machine falls on both. */
  private String compareCache(LocalCluster cluster, Path directory)
      throws IOException, InterruptedException {
    try (Store cairn =
            new CairnStore(Cairn.connect(cluster.addresses()), NamespaceOptions.cache());
        Store valkey = Valkey.start(directory)) {
      List<Driver> drivers =
          Stream.of(cairn, valkey)
              .map(store -> new Driver(store, data.dataset(), terminal))
              .toList();
      for (Driver driver : drivers) {
        driver.load();
        driver.warmUp(COMPARED, Duration.ofSeconds(14));
      }
      List<String> results = new ArrayList<>();
      for (Workload workload : COMPARED) {
        double[][] rates = new double[drivers.size()][ROUNDS];
        for (int run = 0; run < ROUNDS * drivers.size(); run++) {
          Measurement measured =
              drivers.get(run % drivers.size()).run(workload, Duration.ofSeconds(3));
          if (measured.firstError() != null) {
            throw Failure.from(measured.firstError());
          }
          rates[run % drivers.size()][run / drivers.size()] = measured.opsPerSecond();
        }
        double own = Quantiles.median().compute(rates[0]);
        double peer = Quantiles.median().compute(rates[1]);
        results.add(
            "%s: mdb %s, Valkey %s a second, %.2fx"
                .formatted(workload, Figures.whole(own), Figures.whole(peer), own / peer));
      }
      return String.join("; ", results);
    }
  }
}
