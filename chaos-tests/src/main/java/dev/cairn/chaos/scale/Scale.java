package dev.cairn.chaos.scale;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.chaos.check.Checkers;
import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.history.History;
import dev.cairn.chaos.history.Operation;
import dev.cairn.chaos.history.Recorder;
import dev.cairn.chaos.workload.Traffic;
import dev.cairn.chaos.workload.Workload;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.Placement;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Takes a cluster from one node to three, to five, and to three that are all new, at default
 * settings. The only client is told of the first node alone, and must notice nothing.
 */
public final class Scale {
  private static final int NODES = 6;
  private static final long SLOWEST_MICROS = 1_000_000;

  /** The others record a loop of calls as one operation, and an append also fails on conflicts. */
  private static final List<Workload> SINGLE_CALLS =
      List.of(Workload.REGISTER, Workload.COUNTER, Workload.TTL);

  private final LocalCluster cluster;
  private final Cairn client;
  private final Consumer<String> progress;
  private final List<Finding> findings = new ArrayList<>();

  private Scale(LocalCluster cluster, Cairn client, Consumer<String> progress) {
    this.cluster = cluster;
    this.client = client;
    this.progress = progress;
  }

  /** Runs in an empty directory, with so many keys beside those of the traffic. */
  public static List<Finding> perform(int keys, Path directory, Consumer<String> progress)
      throws IOException {
    try (LocalCluster cluster =
        LocalCluster.in(directory).nodes(NODES).founders(1).jvmOptions("-Xmx1g").build()) {
      cluster.startAll();
      cluster.awaitHealthy();
      try (Cairn client = Cairn.connect(cluster.address(0).toString())) {
        return new Scale(cluster, client, progress)
            .run(new Ballast(client, keys, 100), directory.resolve("history.jsonl"));
      }
    }
  }

  private List<Finding> run(Ballast ballast, Path historyFile) throws IOException {
    ballast.write();
    try (Recorder recorder = new Recorder(historyFile);
        Traffic traffic =
            new Traffic(
                Collections.nCopies(8, client), List.of(), List.of(), SINGLE_CALLS, recorder, 1)) {
      phase("1 to 3 nodes", List.of(1, 2), List.of());
      phase("3 to 5 nodes", List.of(3, 4), List.of());
      phase("5 to 3 nodes", List.of(), List.of(0, 1));
      phase("3 to 3 others", List.of(5), List.of(2));
      require(traffic.finish(client), "the final reads were not answered");
    }
    History history = History.read(historyFile);
    findings.addAll(Checkers.check(history));
    long failed = history.operations().stream().filter(operation -> !operation.isOk()).count();
    long slowestMicros =
        history.operations().stream()
            .filter(Operation::isOk)
            .mapToLong(operation ->
                requireNonNull(operation.answer()).micros() - operation.call().micros())
            .max()
            .orElse(0);
    long wrong = ballast.countWrong();
    progress.accept(
        "%d operations, of which %d failed; the slowest took %d ms; %d keys are wrong or missing"
            .formatted(history.operations().size(), failed, slowestMicros / 1_000, wrong));
    require(failed == 0 && wrong == 0, "operations failed, or keys were lost");
    require(slowestMicros <= SLOWEST_MICROS, "an operation took more than a second");
    return findings;
  }

  /** Starts and drains processes, waits for balance, and removes those that were drained. */
  private void phase(String name, List<Integer> joining, List<Integer> leaving) throws IOException {
    long startNanos = System.nanoTime();
    Placement placement = client.admin().placement();
    Census census = new Census(client.admin());
    joining.forEach(cluster::start);
    ClusterStatus joined =
        census.await(status ->
            joining.stream()
                .allMatch(node -> find(status, node).filter(ClusterStatus.Node::up).isPresent()));
    List<Integer> ids =
        leaving.stream().map(node -> find(joined, node).orElseThrow().info().id()).toList();
    ids.forEach(placement::drain);
    ClusterStatus balanced = census.await(ClusterStatus::balanced);
    long leftBytes = 0;
    for (int node : leaving) {
      leftBytes += tableBytes(cluster.dataDir(node).resolve("store"));
    }
    ids.forEach(placement::remove);
    leaving.forEach(cluster::stop);
    progress.accept(
        "%s in %d s: %s%s"
            .formatted(
                name,
                NANOSECONDS.toSeconds(System.nanoTime() - startNanos),
                census.describe(balanced),
                leaving.isEmpty()
                    ? ""
                    : "; " + Text.size(leftBytes) + " of data is left on the drained disks"));
    census.objections(balanced).forEach(objection -> require(false, name + ": " + objection));
    require(leftBytes < 1 << 20, name + ": moved data is still on the old disks");
  }

  private Optional<ClusterStatus.Node> find(ClusterStatus status, int node) {
    return status.nodes().stream()
        .filter(each -> each.info().address().equals(cluster.address(node)))
        .findFirst();
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      findings.add(Finding.invalid(otherwise));
    }
  }

  private static long tableBytes(Path store) throws IOException {
    try (Stream<Path> files = Files.walk(store)) {
      return files
          .filter(file -> file.toString().endsWith(".sst"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }
}
