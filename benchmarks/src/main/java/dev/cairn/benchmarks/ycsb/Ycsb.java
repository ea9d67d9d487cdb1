package dev.cairn.benchmarks.ycsb;

import dev.cairn.benchmarks.program.Workspace;
import dev.cairn.cli.Program;
import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import site.ycsb.Client;
import site.ycsb.measurements.exporter.JSONArrayMeasurementsExporter;
import site.ycsb.workloads.CoreWorkload;

/** {@code benchmarks/ycsb}. */
@Command(
    name = "benchmarks/ycsb",
    description =
        "Runs YCSB's workloads A, B, C, F and D in the namespace 'ycsb', with every value checked,"
            + " and fails on any error.")
public final class Ycsb implements Callable<Integer> {
  @Option(
      names = "--cluster",
      paramLabel = "A,B,C",
      description = "A running cluster. Default: three new nodes on loopback.")
  private @Nullable String cluster;

  @Option(names = "--records", paramLabel = "N", description = "Of 1 kB each. Default: 100000.")
  private int records = 100_000;

  @Option(
      names = "--operations",
      paramLabel = "N",
      description = "Of each workload. Default: 100000.")
  private int operations = 100_000;

  @Option(names = "--threads", paramLabel = "N", description = "Default: 16.")
  private int threads = 16;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Mixin private Workspace workspace;

  private final Terminal terminal;

  Ycsb(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    Program.run(Ycsb::new, args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    // YCSB takes a thread's share of zero operations to mean no limit.
    if (threads < 1 || records < threads || operations < threads) {
      throw new Failure(
          Exit.BAD_INPUT, "--threads lies between 1 and the lesser of --records and --operations");
    }
    if (cluster != null) {
      Cairn.connect(cluster).close(); // One line, in place of a stack trace from every thread.
    }
    Path directory = workspace.create("ycsb");
    if (cluster != null) {
      runPhases(cluster, directory);
    } else {
      try (LocalCluster local = LocalCluster.in(directory).build()) {
        local.startAll();
        local.awaitHealthy();
        runPhases(local.addresses(), directory);
      }
    }
    workspace.delete(directory);
    return 0;
  }

  private void runPhases(String addresses, Path directory)
      throws IOException, InterruptedException {
    Table table =
        new Table("WORKLOAD", "OPS/S", "READ P99 MS", "UPDATE P99 MS", "INSERT P99 MS", "VERIFIED");
    try (ProgressBar bar = terminal.progress("YCSB", Phase.values().length)) {
      for (Phase phase : Phase.values()) {
        Report report = run(phase, addresses, directory);
        table.add(
            phase,
            Figures.whole(report.opsPerSecond()),
            millis(report.p99Micros("READ")),
            millis(report.p99Micros("UPDATE")),
            millis(report.p99Micros("INSERT")),
            Figures.whole((double) report.verified()));
        bar.step();
      }
    }
    table.print(terminal);
  }

  /** In a JVM of its own, because YCSB's client keeps static state and ends by exiting. */
  private Report run(Phase phase, String addresses, Path directory)
      throws IOException, InterruptedException {
    Path export = directory.resolve(phase + ".json");
    Path log = directory.resolve(phase + ".log");
    List<String> command =
        Program.java(
            List.of("-XX:+UseParallelGC"), Client.class, arguments(phase, addresses, export));
    Process client =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    if (client.waitFor() != 0 || !Files.exists(export)) {
      throw new Failure(Exit.FAILED, "workload " + phase + " did not finish; see " + log);
    }
    Report report = Report.read(export);
    List<String> problems = report.problems(phase == Phase.LOAD ? records : operations);
    if (!problems.isEmpty()) {
      throw new Failure(
          Exit.FAILED,
          "in workload %s, %s; see %s".formatted(phase, String.join(", ", problems), directory));
    }
    return report;
  }

  private List<String> arguments(Phase phase, String addresses, Path export) {
    List<String> properties = new ArrayList<>(phase.properties());
    properties.addAll(
        List.of(
            "db=" + CairnBinding.class.getName(),
            CairnBinding.CLUSTER + "=" + addresses,
            "workload=" + CoreWorkload.class.getName(),
            "table=ycsb",
            "dataintegrity=true",
            "recordcount=" + records,
            "operationcount=" + operations,
            "threadcount=" + threads,
            "exporter=" + JSONArrayMeasurementsExporter.class.getName(),
            "exportfile=" + export));
    List<String> arguments = new ArrayList<>(List.of(phase == Phase.LOAD ? "-load" : "-t"));
    properties.forEach(property -> arguments.addAll(List.of("-p", property)));
    return arguments;
  }

  private static String millis(OptionalDouble micros) {
    return micros.isPresent() ? Figures.millis((long) micros.getAsDouble()) : "-";
  }
}
