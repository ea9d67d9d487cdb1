package dev.cairn.benchmarks.compare;

import static java.util.Objects.requireNonNull;

import dev.cairn.benchmarks.program.Workspace;
import dev.cairn.benchmarks.trial.Plan;
import dev.cairn.benchmarks.trial.Score;
import dev.cairn.benchmarks.trial.Trial;
import dev.cairn.cli.Program;
import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.ObjectMapper;

/** {@code benchmarks/compare}. */
@Command(
    name = "benchmarks/compare",
    description =
        "Starts Cairn and its peers in turn, each as three processes on loopback, and drives all"
            + " with one driver. Takes about four minutes a system. Needs etcd on the PATH, which"
            + " is etcd-server in Debian.")
public final class Compare implements Callable<Integer> {
  private static final String NONE = "none";
  private static final List<String> CHOICES = List.of("rheakv", "etcd", NONE);

  @Option(
      names = "--peers",
      paramLabel = "PEER",
      split = ",",
      defaultValue = "rheakv,etcd",
      description = "Or none, for Cairn alone. Default: ${DEFAULT-VALUE}.")
  private List<String> peers;

  @Option(names = "--json", paramLabel = "FILE", description = "Write the medians here too.")
  private @Nullable Path json;

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the ratios here, as SVG.")
  private @Nullable Path chart;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Mixin private Plan plan;
  @Mixin private Workspace workspace;
  @Spec private CommandSpec spec;

  private final ObjectMapper mapper = new ObjectMapper();
  private final Terminal terminal;

  private Compare(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    Program.run(Compare::new, args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    plan.check();
    List<String> systems = systems();
    Standings standings = new Standings();
    // Neither a missing etcd nor a file that cannot be written should cost a whole run.
    if (systems.contains("etcd")) {
      requireEtcd();
    }
    save(standings);
    try {
      for (String system : systems) {
        runTrial(system).forEach(standings::add);
        save(standings);
      }
    } finally {
      standings.table().print(terminal);
      terminal.flush();
    }
    if (standings.medians().stream().anyMatch(score -> score.errors() > 0)) {
      throw new Failure(Exit.FAILED, "some calls failed or read wrong values; see above");
    }
    return 0;
  }

  private List<String> systems() {
    for (String peer : peers) {
      if (!CHOICES.contains(peer)) {
        throw new Failure(Exit.BAD_INPUT, Spelling.unknown("peer", peer, CHOICES));
      }
    }
    return Stream.concat(Stream.of(Standings.CAIRN), peers.stream())
        .filter(system -> !system.equals(NONE))
        .distinct()
        .toList();
  }

  private static void requireEtcd() throws InterruptedException {
    try {
      new ProcessBuilder("etcd", "--version").redirectOutput(Redirect.DISCARD).start().waitFor();
    } catch (IOException e) {
      throw new Failure(
          Exit.FAILED,
          "cannot run etcd; install it (etcd-server in Debian), or use --peers rheakv");
    }
  }

  private List<Score> runTrial(String system) throws IOException, InterruptedException {
    Path directory = workspace.create(system);
    List<String> command = new ArrayList<>();
    command.add(Program.root().resolve("benchmarks/trial").toString());
    command.addAll(List.of(system, directory.toString()));
    for (OptionSpec option : requireNonNull(spec.mixins().get("plan")).options()) {
      option
          .originalStringValues()
          .forEach(value -> command.add(option.longestName() + "=" + value));
    }

    Process trial =
        new ProcessBuilder(command)
            .redirectOutput(directory.resolve("driver.log").toFile())
            .redirectError(Redirect.INHERIT)
            .start();
    if (trial.waitFor() != 0) {
      throw new Failure(Exit.FAILED, system + " did not finish; its logs are in " + directory);
    }
    List<Score> scores =
        List.of(mapper.readValue(directory.resolve(Trial.SCORES_FILE).toFile(), Score[].class));
    if (scores.stream().allMatch(score -> score.errors() == 0)) {
      workspace.delete(directory);
    } else {
      terminal.note(system + ": its logs are in " + directory);
    }
    return scores;
  }

  private void save(Standings standings) throws IOException {
    if (chart != null) {
      Files.writeString(chart, Chart.of(standings.leads()));
    }
    if (json != null) {
      Files.writeString(
          json,
          mapper.writerWithDefaultPrettyPrinter().writeValueAsString(standings.medians()) + "\n");
    }
  }
}
