package dev.cairn.cli.bench;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cairn bench}. */
@Command(
    name = "bench",
    description = {
      "Measure a cluster's throughput and latency.",
      "Writes only to the namespace '"
          + CairnStore.NAMESPACE
          + "', where the keys stay, and checks"
          + " every value that it reads. put256, put32 and put1 write, and get256, get32 and get1"
          + " read, uniformly chosen keys with that many calls in flight. mix50 and mix95 make that"
          + " percentage of reads, on Zipf-distributed keys with 256 in flight."
    })
public final class BenchCommand implements Callable<Exit> {
  @Mixin private ClusterOptions options;
  @Mixin private DatasetOptions data;

  @Option(names = "--workloads", paramLabel = "W", split = ",", description = "Default: all.")
  private List<Workload> workloads = List.of(Workload.values());

  @Option(names = "--duration", paramLabel = "D", description = "Of each workload. Default: 5s.")
  private Duration duration = Duration.ofSeconds(5);

  @Option(
      names = "--warm-up",
      paramLabel = "D",
      description = "Shared by the workloads, before any is measured. Default: 10s.")
  private Duration warmUp = Duration.ofSeconds(10);

  @Option(names = "--load-only", description = "Write every key once, and run no workload.")
  private boolean loadOnly;

  @Option(
      names = "--skip-load",
      description = "Use the keys of an earlier run with the same --keys and --value-size.")
  private boolean skipLoad;

  private final Terminal terminal;

  public BenchCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Exit call() throws InterruptedException {
    if (loadOnly && skipLoad) {
      throw new Failure(Exit.BAD_INPUT, "--load-only with --skip-load leaves nothing to do");
    }
    if (duration.isZero()) {
      throw new Failure(Exit.BAD_INPUT, "--duration must be above zero");
    }
    Map<String, Measurement> results = measure(data.dataset());
    if (options.json()) {
      printJson(results);
    } else {
      printTable(results);
    }
    results.forEach(BenchCommand::requireNoErrors);
    return Exit.DONE;
  }

  private Map<String, Measurement> measure(Dataset dataset) throws InterruptedException {
    try (Store store = new CairnStore(options.connect())) {
      Driver driver = new Driver(store, dataset, terminal);
      if (loadOnly) {
        return Map.of("load", driver.load());
      }
      if (!skipLoad) {
        driver.load();
      }
      driver.warmUp(workloads, warmUp);
      Map<String, Measurement> results = new LinkedHashMap<>();
      for (Workload workload : workloads) {
        results.put(workload.toString(), driver.run(workload, duration));
      }
      return results;
    }
  }

  private void printJson(Map<String, Measurement> results) {
    results.forEach((workload, result) ->
        terminal.println(
            new Json()
                .with("workload", workload)
                .with("operations", result.operations())
                .with("opsPerSecond", result.opsPerSecond())
                .with("p50Micros", result.p50Micros())
                .with("p99Micros", result.p99Micros())
                .with("errors", result.errors())));
  }

  private void printTable(Map<String, Measurement> results) {
    Table table = new Table("WORKLOAD", "OPERATIONS", "OPS/S", "P50 MS", "P99 MS", "ERRORS");
    results.forEach((workload, result) ->
        table.add(
            workload,
            Figures.whole((double) result.operations()),
            Figures.whole(result.opsPerSecond()),
            Figures.millis(result.p50Micros()),
            Figures.millis(result.p99Micros()),
            result.errors()));
    table.print(terminal);
  }

  private static void requireNoErrors(String workload, Measurement result) {
    if (result.firstError() != null) {
      throw new Failure(
          Exit.FAILED,
          "%s had %s; the first: %s"
              .formatted(
                  workload,
                  Text.count(result.errors(), "error"),
                  Failure.from(result.firstError()).getMessage()));
    }
  }
}
