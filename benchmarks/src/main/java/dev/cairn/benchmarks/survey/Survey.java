package dev.cairn.benchmarks.survey;

import dev.cairn.benchmarks.program.Workspace;
import dev.cairn.cli.Program;
import dev.cairn.cli.bench.DatasetOptions;
import dev.cairn.cli.terminal.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchmarks/survey}. */
@Command(
    name = "benchmarks/survey",
    description =
        "Times each family of commands, the bulk jobs and a long run of writes, and weighs the read cache. The first needs kvrocks and valkey-server on the PATH.")
public final class Survey implements Callable<Integer> {
  enum Part {
    COMMANDS,
    BULK,
    CACHE,
    SOAK
  }

  @Option(
      names = "--parts",
      paramLabel = "P",
      split = ",",
      description = "Of commands, bulk, cache and soak. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--duration", paramLabel = "D", description = "Of the soak. Default: 20m.")
  private Duration duration = Duration.ofMinutes(20);

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Mixin private DatasetOptions data;
  @Mixin private Workspace workspace;

  private final Terminal terminal;

  private Survey(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    Program.run(Survey::new, args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (Part part : parts) {
      switch (part) {
        case COMMANDS ->
            workspace.with(
                part,
                UnaryOperator.identity(),
                (cluster, directory) -> Families.time(cluster, directory).print(terminal));
        case BULK ->
            workspace.with(
                part,
                Bulk::describe,
                (cluster, directory) ->
                    new Bulk(cluster, directory, terminal).time(data.dataset()).print(terminal));
        case CACHE -> Footprint.table().print(terminal);
        case SOAK ->
            workspace.with(
                part,
                UnaryOperator.identity(),
                (cluster, _) -> new Soak(cluster, terminal).run(data.dataset(), duration));
      }
      terminal.flush();
    }
    return 0;
  }
}
