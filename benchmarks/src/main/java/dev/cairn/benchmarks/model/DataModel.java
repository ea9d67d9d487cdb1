package dev.cairn.benchmarks.model;

import dev.cairn.benchmarks.program.Duel;
import dev.cairn.benchmarks.program.Workspace;
import dev.cairn.benchmarks.redis.Daemons;
import dev.cairn.benchmarks.redis.LettuceStore;
import dev.cairn.cli.Main;
import dev.cairn.cli.Program;
import dev.cairn.cli.bench.CairnStore;
import dev.cairn.cli.bench.DatasetOptions;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.protocol.access.Users;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchmarks/model}. */
@Command(
    name = "benchmarks/model",
    description =
        "Measures caches, ranges, watches, limits, hot keys and TLS. The first needs valkey-server on the PATH.")
public final class DataModel implements Callable<Integer> {
  private static final List<Workload> COMPARED = List.of(Workload.PUT256, Workload.GET256);

  enum Part {
    CACHE,
    RANGE,
    WATCH,
    LIMIT,
    COUNTER,
    HEAT,
    TLS
  }

  @Option(
      names = "--parts",
      paramLabel = "P",
      split = ",",
      description = "Of cache, range, watch, limit, counter, heat and tls. Default: all.")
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
      workspace.with(
          part,
          nodes -> nodes.nodes(part == Part.CACHE ? 1 : 3),
          (cluster, directory) ->
              terminal.println(
                  switch (part) {
                    case CACHE -> compareCache(cluster, directory);
                    case RANGE -> Trials.ranges(cluster.addresses());
                    case WATCH -> Trials.watch(cluster.addresses());
                    case COUNTER -> compareCounter(cluster);
                    case HEAT -> timeFlagging(cluster);
                    case TLS -> compareTls(cluster, directory.resolve("secured"));
                    case LIMIT -> Trials.limits(cluster.addresses());
                  }));
      terminal.flush();
    }
    return 0;
  }

  /** The same callers on the same cluster, with every put turned into an increment of one key. */
  private String compareCounter(LocalCluster cluster) throws InterruptedException {
    try (Store puts = new CairnStore(Cairn.connect(cluster.addresses()));
        Store increments = new HotCounter(Cairn.connect(cluster.addresses()))) {
      return "one counter in place of "
          + Duel.of(
              increments, "its puts", puts, List.of(Workload.PUT256), data.dataset(), terminal);
    }
  }

  private String timeFlagging(LocalCluster cluster) throws InterruptedException {
    try (Flagging flagging = new Flagging(Cairn.connect(cluster.addresses()))) {
      return flagging.measure(data.dataset(), terminal);
    }
  }

  /** A second cluster, whose client is a user and so has its rights checked. */
  private String compareTls(LocalCluster plain, Path directory) throws InterruptedException {
    Main.run(terminal, "cert", "create", directory.toString());
    try (LocalCluster secured =
        LocalCluster.in(directory).certs(directory.resolve("localhost")).build()) {
      secured.startAll();
      secured.awaitBalanced(Duration.ofMinutes(1));
      try (Store with =
              new CairnStore(
                  Cairn.builder()
                      .certs(directory.resolve(Users.FIRST_ADMIN))
                      .connect(secured.addresses()));
          Store without = new CairnStore(Cairn.connect(plain.addresses()))) {
        return "with TLS, "
            + Duel.of(with, "without it", without, COMPARED, data.dataset(), terminal);
      }
    }
  }

  private String compareCache(LocalCluster cluster, Path directory)
      throws IOException, InterruptedException {
    try (Daemons peers = new Daemons(directory);
        Store cairn = new CairnStore(Cairn.connect(cluster.addresses()), NamespaceOptions.cache());
        Store valkey = new LettuceStore(peers.valkeyInMemory(), 0)) {
      return Duel.of(cairn, "Valkey", valkey, COMPARED, data.dataset(), terminal);
    }
  }
}
