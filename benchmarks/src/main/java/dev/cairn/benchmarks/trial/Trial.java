package dev.cairn.benchmarks.trial;

import dev.cairn.cli.Program;
import dev.cairn.cli.bench.Driver;
import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.bench.Measurement;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.ObjectMapper;

/** Takes one system through a plan, and leaves the score of every run in its directory. */
@Command(name = "trial")
public final class Trial implements Callable<Integer> {
  public static final String SCORES_FILE = "scores.json";

  @Parameters(index = "0")
  private String system;

  @Parameters(index = "1")
  private Path directory;

  @Mixin private Plan plan;

  private final BiFunction<Path, Plan, Contender> clusters;
  private final Terminal terminal;
  private final List<Score> scores = new ArrayList<>();

  private Trial(BiFunction<Path, Plan, Contender> clusters, Terminal terminal) {
    this.clusters = clusters;
    this.terminal = terminal;
  }

  /** The main method of a system, given how to lay out a cluster of it in a directory. */
  public static void run(BiFunction<Path, Plan, Contender> clusters, String[] args) {
    Program.run(terminal -> new Trial(clusters, terminal), args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!plan.workloads().isEmpty()) {
      runWorkloads();
    }
    if (plan.includesFailover()) {
      runFailovers();
    }
    new ObjectMapper().writeValue(directory.resolve(SCORES_FILE).toFile(), scores);
    return 0;
  }

  /** A round holds every workload, so that a slow spell of the machine spoils one run of each. */
  private void runWorkloads() throws IOException, InterruptedException {
    try (Contender cluster = clusters.apply(directory.resolve("workloads"), plan);
        Store store = startAndConnect(cluster)) {
      Driver driver = new Driver(store, plan.dataset(), terminal);
      terminal.note(system + ": loading and warming up");
      driver.load();
      driver.warmUp(plan.workloads(), plan.warmUp);
      for (int round = 1; round <= plan.rounds; round++) {
        for (Workload workload : plan.workloads()) {
          Measurement run = driver.run(workload, plan.duration);
          scores.add(Score.of(system, workload.toString(), run));
          terminal.note(
              "%s: round %d, %s: %s ops/s, median %s ms%s"
                  .formatted(
                      system,
                      round,
                      workload,
                      Figures.whole(run.opsPerSecond()),
                      Figures.millis(run.p50Micros()),
                      run.errors() == 0 ? "" : ", first error: " + run.firstError()));
        }
      }
    }
  }

  /** On a new cluster, where no restarted node competes for the cores by replaying a long log. */
  private void runFailovers() throws IOException, InterruptedException {
    try (Contender cluster = clusters.apply(directory.resolve(Plan.FAILOVER), plan);
        Store store = startAndConnect(cluster)) {
      Failover failover = new Failover(cluster, store, plan.dataset());
      Histogram outageNanos = new Histogram(3);
      Duration total = Duration.ZERO;
      for (int kill = 1; kill <= plan.kills; kill++) {
        Duration outage = failover.measure();
        outageNanos.recordValue(outage.toNanos());
        total = total.plus(outage);
        terminal.note("%s: failover %d: %d ms".formatted(system, kill, outage.toMillis()));
      }
      Measurement outages = Measurement.of(outageNanos, total.toNanos(), 0, null);
      scores.add(Score.of(system, Plan.FAILOVER, outages));
    }
  }

  private Store startAndConnect(Contender cluster) throws IOException, InterruptedException {
    for (int node = 0; node < Contender.NODES; node++) {
      cluster.start(node);
    }
    cluster.awaitLeader(plan.dataset().key(0));
    return cluster.connect();
  }
}
