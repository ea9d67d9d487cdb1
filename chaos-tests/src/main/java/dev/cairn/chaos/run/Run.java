package dev.cairn.chaos.run;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.cairn.chaos.check.Checkers;
import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.check.Verdict;
import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.History;
import dev.cairn.chaos.history.Operation;
import dev.cairn.chaos.history.Recorder;
import dev.cairn.chaos.nemesis.Episode;
import dev.cairn.chaos.nemesis.Fault;
import dev.cairn.chaos.nemesis.Nemesis;
import dev.cairn.chaos.testbed.Overdue;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.chaos.workload.Traffic;
import dev.cairn.chaos.workload.Workload;
import dev.cairn.consensus.disk.Directories;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A run that has ended. */
public record Run(Plan plan, History history, List<Episode> episodes, List<Finding> findings) {
  private static final long MAX_RECOVERY_MILLIS = 10_000;
  private static final Pattern RUNNING_AS = Pattern.compile("Node (\\d+) of cluster");

  /** Starts a cluster in an empty directory, harms it under traffic, and judges what happened. */
  public static Run perform(Plan plan, Path directory, Consumer<Episode> progress)
      throws IOException, InterruptedException {
    Files.writeString(directory.resolve("seed"), plan.seed() + "\n");
    Path historyFile = directory.resolve("history.jsonl");
    List<Episode> episodes = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    try (Testbed bed = new Testbed(directory, plan.setup());
        Recorder recorder = new Recorder(historyFile);
        Traffic traffic = Traffic.on(bed, plan.workloads(), recorder, plan.seed())) {
      Nemesis nemesis =
          new Nemesis(
              bed,
              plan.faults(),
              plan.seed(),
              plan.duration(),
              recorder::nowMicros,
              traffic::isServed);
      // The first fault should find something to lose, and service that can come back.
      Thread.sleep(1_000);
      bed.await(
          "every client was first served", _ -> !bed.crashes().isEmpty() || traffic.isServed());
      long endMicros = recorder.nowMicros() + MICROSECONDS.convert(plan.duration());
      do {
        Episode episode = nemesis.round();
        episodes.add(episode);
        progress.accept(episode);
        bed.crashes().forEach(crash -> findings.add(Finding.invalid(crash)));
        if (episode.recoveryMillis() > MAX_RECOVERY_MILLIS) {
          findings.add(Finding.invalid("service was not back within 10 s of healing " + episode));
        }
      } while (findings.isEmpty() && recorder.nowMicros() < endMicros);
      if (findings.isEmpty() && traffic.finish(bed.client())) {
        findings.addAll(Audit.of(bed, ClusterStatus::balanced));
        if (episodes.stream().anyMatch(episode -> episode.faults().containsKey(Fault.WIPE))
            && RUNNING_AS
                    .matcher(bed.log(bed.ruined()))
                    .results()
                    .map(line -> line.group(1))
                    .distinct()
                    .count()
                < 2) {
          findings.add(Finding.invalid("the wiped node " + bed.ruined() + " came back as itself"));
        }
      } else if (findings.isEmpty()) {
        findings.add(
            Finding.undecided("the final reads were not answered, or no hot key was ever spread"));
      }
    } catch (Overdue e) {
      findings.add(Finding.invalid(String.valueOf(e.getMessage())));
    }
    History history = History.read(historyFile);
    findings.addAll(Checkers.check(history));
    findings.addAll(
        tooLittleTraffic(plan.workloads(), plan.duration(), history, firstFaultMicros(episodes)));
    if (findings.isEmpty()) {
      deleteDisks(directory);
    }
    return new Run(plan, history, episodes, findings);
  }

  public Verdict verdict() {
    return Verdict.of(findings);
  }

  /** The operations of real clients, without the calls that were sent to every node. */
  public List<Operation> clientOperations() {
    return history.operations().stream().filter(Operation::isByClient).toList();
  }

  public String summary() {
    Map<Event.Type, Long> outcomes =
        clientOperations().stream().collect(groupingBy(Operation::outcome, counting()));
    return "%s: seed %d, %d operations (%d ok, %d failed, %d unknown), %d faults from %d s on, slowest recovery %d ms"
        .formatted(
            verdict(),
            plan.seed(),
            clientOperations().size(),
            outcomes.getOrDefault(Event.Type.OK, 0L),
            outcomes.getOrDefault(Event.Type.FAIL, 0L),
            outcomes.getOrDefault(Event.Type.INFO, 0L),
            episodes.stream().mapToInt(episode -> episode.faults().size()).sum(),
            MICROSECONDS.toSeconds(firstFaultMicros(episodes)),
            episodes.stream().mapToLong(Episode::recoveryMillis).max().orElse(0));
  }

  /** A cluster that does nothing breaks no promise, so each workload must write once a second. */
  public static List<Finding> tooLittleTraffic(
      List<Workload> workloads, Duration duration, History history, long fromMicros) {
    long floor = Math.max(1, duration.toSeconds());
    List<Finding> findings = new ArrayList<>();
    for (Workload workload : workloads) {
      long done =
          history.operations().stream()
              .filter(operation ->
                  operation.isOk()
                      && operation.isByClient()
                      && operation.call().micros() >= fromMicros
                      && operation.f().equals(workload.mainWrite())
                      && operation.key().startsWith(workload + "-"))
              .count();
      if (done < floor) {
        findings.add(
            Finding.undecided(
                "only %d writes of the %s workload succeeded, and it takes %d to show anything"
                    .formatted(done, workload, floor)));
      }
    }
    return findings;
  }

  private static long firstFaultMicros(List<Episode> episodes) {
    return episodes.isEmpty() ? 0 : episodes.getFirst().startMicros();
  }

  private static void deleteDisks(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      for (Path entry :
          entries
              .filter(path ->
                  String.valueOf(path.getFileName())
                      .matches("node-\\d+(\\.journal|\\.control)?|machine\\.(c|so)"))
              .toList()) {
        Directories.delete(entry);
      }
    }
  }
}
