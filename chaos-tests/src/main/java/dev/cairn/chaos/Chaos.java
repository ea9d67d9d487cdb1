package dev.cairn.chaos;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.chaos.check.Checkers;
import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.check.Verdict;
import dev.cairn.chaos.history.History;
import dev.cairn.chaos.nemesis.Fault;
import dev.cairn.chaos.report.Report;
import dev.cairn.chaos.report.Timeline;
import dev.cairn.chaos.run.Plan;
import dev.cairn.chaos.run.Run;
import dev.cairn.chaos.scale.BackupTrial;
import dev.cairn.chaos.scale.Scale;
import dev.cairn.chaos.scale.Spread;
import dev.cairn.chaos.testbed.Breakage;
import dev.cairn.chaos.unit.LinkTrial;
import dev.cairn.chaos.unit.UnitChaos;
import dev.cairn.chaos.workload.Workload;
import dev.cairn.cli.Program;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code chaos-tests/chaos}. */
@Command(
    name = "chaos-tests/chaos",
    description = "Harms a real cluster under traffic, and checks Cairn's promises.",
    footer = "Exit codes: 0 valid, 1 invalid, 2 undecided or bad input.")
public final class Chaos {
  private static final int MAX_FINDINGS = 3;
  private static final String OUT_HELP =
      "An empty or new directory. Default: a new one in target/chaos.";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private final Terminal terminal;

  Chaos(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    Program.run(Chaos::new, args);
  }

  @Command(description = "Start a cluster, harm it on a seeded schedule, and judge what happened.")
  int run(
      @Option(
              names = "--workload",
              paramLabel = "W",
              split = ",",
              description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
          @Nullable List<Workload> workloads,
      @Option(
              names = "--faults",
              paramLabel = "F",
              split = ",",
              description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
          @Nullable List<Fault> faults,
      @Option(names = "--seed", paramLabel = "N", description = "Default: a random one.")
          @Nullable Long seed,
      @Option(
              names = "--duration",
              paramLabel = "D",
              defaultValue = "60s",
              description = "Default: 60s.")
          Duration duration,
      @Option(names = "--nodes", paramLabel = "N", defaultValue = "3", description = "Default: 3.")
          int nodes,
      @Option(
              names = "--break",
              paramLabel = "BUG",
              description = "Plant one of ${COMPLETION-CANDIDATES}.")
          @Nullable Breakage breakage,
      @Option(names = "--out", paramLabel = "DIR", description = OUT_HELP) @Nullable Path out)
      throws IOException, InterruptedException {
    Plan plan =
        new Plan(
            List.copyOf(
                workloads == null ? EnumSet.allOf(Workload.class) : EnumSet.copyOf(workloads)),
            List.copyOf(faults == null ? EnumSet.allOf(Fault.class) : EnumSet.copyOf(faults)),
            requireNonNullElse(seed, ThreadLocalRandom.current().nextLong(1_000_000)),
            duration,
            nodes,
            breakage);
    Path directory = directory(out, "seed-" + plan.seed() + "-");
    terminal.note("Seed " + plan.seed() + ", in " + directory);
    Run run =
        Run.perform(
            plan,
            directory,
            episode -> terminal.note(episode + ": back after " + episode.recoveryMillis() + " ms"));
    Path page = Files.writeString(directory.resolve("report.html"), Report.of(run));
    explain(run.findings());
    terminal.note("The report is " + page);
    terminal.println(run.summary());
    return run.verdict().exitCode();
  }

  @Command(
      description =
          "Grow a cluster from one node to five and back to three new ones, under traffic.")
  int scale(
      @Option(
              names = "--keys",
              paramLabel = "N",
              defaultValue = "2000000",
              description = "Default: 2000000.")
          int keys,
      @Option(names = "--out", paramLabel = "DIR", description = OUT_HELP) @Nullable Path out)
      throws IOException {
    Path directory = directory(out, "scale-");
    terminal.note("In " + directory);
    return conclude(Scale.perform(keys, directory, terminal::note));
  }

  @Command(description = "Read one large value from five nodes, with the hot zone and without it.")
  int spread(
      @Option(names = "--out", paramLabel = "DIR", description = OUT_HELP) @Nullable Path out)
      throws IOException, InterruptedException {
    return conclude(Spread.perform(directory(out, "spread-"), terminal::note));
  }

  @Command(
      description =
          "Harm two linked units and their link while switching between them, and then switch by force.")
  int units(
      @Option(names = "--seed", paramLabel = "N", defaultValue = "1", description = "Default: 1.")
          long seed,
      @Option(
              names = "--duration",
              paramLabel = "D",
              defaultValue = "90s",
              description = "Default: 90s.")
          Duration duration,
      @Option(names = "--out", paramLabel = "DIR", description = OUT_HELP) @Nullable Path out)
      throws IOException, InterruptedException {
    return conclude(UnitChaos.perform(seed, duration, directory(out, "units-"), terminal::note));
  }

  @Command(
      description = "Measure a link with 50 ms of round trip: its lag, an outage, and switches.")
  int link(@Option(names = "--out", paramLabel = "DIR", description = OUT_HELP) @Nullable Path out)
      throws IOException, InterruptedException {
    return conclude(LinkTrial.perform(directory(out, "link-"), terminal::note));
  }

  @Command(
      description =
          "Back up three nodes under writes and restore them: for speed, or with --seed amid faults.")
  int backup(
      @Option(names = "--seed", paramLabel = "N", description = "Default: no faults.")
          @Nullable Long seed,
      @Option(names = "--out", paramLabel = "DIR", description = OUT_HELP) @Nullable Path out)
      throws IOException, InterruptedException {
    BackupTrial trial = new BackupTrial(directory(out, "backup-"), terminal::note);
    return conclude(seed == null ? trial.measure() : trial.harm(seed, Duration.ofMinutes(1)));
  }

  @Command(description = "Print a verdict for each history.")
  int check(@Parameters(arity = "1..*", paramLabel = "HISTORY.jsonl") List<Path> files) {
    List<Finding> all = new ArrayList<>();
    for (Path file : files) {
      List<Finding> findings = findingsIn(file);
      terminal.println(file + ": " + Verdict.of(findings));
      terminal.flush();
      explain(findings);
      all.addAll(findings);
    }
    return Verdict.of(all).exitCode();
  }

  private int conclude(List<Finding> findings) {
    explain(findings);
    terminal.println(Verdict.of(findings));
    return Verdict.of(findings).exitCode();
  }

  private static List<Finding> findingsIn(Path file) {
    try {
      History history = History.read(file);
      return history.operations().isEmpty()
          ? List.of(Finding.undecided("it holds no operation"))
          : Checkers.check(history);
    } catch (IOException e) {
      return List.of(Finding.undecided("it cannot be read: " + Failure.reasonOf(e)));
    } catch (IllegalArgumentException e) {
      return List.of(Finding.undecided("it is not a history: " + e.getMessage()));
    }
  }

  private void explain(List<Finding> findings) {
    for (Finding finding :
        findings.stream()
            .sorted(comparing(Finding::verdict).reversed())
            .limit(MAX_FINDINGS)
            .toList()) {
      terminal.note("  " + finding.summary());
      new Timeline(finding).lines().forEach(line -> terminal.note("    " + line));
    }
    if (findings.size() > MAX_FINDINGS) {
      terminal.note("  and " + (findings.size() - MAX_FINDINGS) + " more");
    }
  }

  private static Path directory(@Nullable Path chosen, String prefix) throws IOException {
    return chosen != null
        ? empty(chosen)
        : Files.createTempDirectory(
            Files.createDirectories(Program.root().resolve("target/chaos")), prefix);
  }

  private static Path empty(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(Files.createDirectories(directory))) {
      if (entries.findAny().isPresent()) {
        throw new IllegalArgumentException(directory + " is not empty; choose another with --out");
      }
    }
    return directory;
  }
}
