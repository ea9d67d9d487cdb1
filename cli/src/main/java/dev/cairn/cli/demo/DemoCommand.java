package dev.cairn.cli.demo;

import dev.cairn.cli.console.HttpPort;
import dev.cairn.cli.options.CommonOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.unit.Linkage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Run a cluster on this machine until Ctrl-C.")
public final class DemoCommand implements Callable<Void> {
  private static final int MAX_NODES = 15;
  private static final int RESP_OFFSET = 200;
  private static final int MAX_PORT = 65_535 - RESP_OFFSET;

  private final Terminal terminal;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile boolean stopping;

  @Mixin CommonOptions common;

  @Option(names = "--nodes", paramLabel = "N", description = "Default: 3.")
  private int nodes = 3;

  @Option(
      names = "--units",
      paramLabel = "N",
      description = "So many clusters, with the namespace 'default' linked. Default: 1.")
  private int units = 1;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "The first node's port; the others follow, HTTP's are 100 higher and Redis's 200. Default: 7400.")
  private int port = 7400;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Keep the data here. Default: a temporary directory.")
  private @Nullable Path dir;

  public DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Void call() throws IOException, InterruptedException {
    List<Integer> ports = ports(0);
    ports(HttpPort.OFFSET);
    List<Integer> respPorts = ports(RESP_OFFSET);
    Path home =
        dir == null ? Files.createTempDirectory("cairn-demo-") : Files.createDirectories(dir);
    List<LocalCluster> clusters =
        IntStream.range(0, units)
            .mapToObj(unit ->
                LocalCluster.in(unit == 0 ? home : home.resolve("unit-" + unit))
                    .ports(
                        ports.subList(unit * nodes, (unit + 1) * nodes),
                        respPorts.subList(unit * nodes, (unit + 1) * nodes))
                    .build())
            .toList();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(clusters, home), "cairn-stop"));
    try {
      start(clusters);
      Guide guide = new Guide(terminal, clusters);
      guide.welcome(home.toAbsolutePath(), dir == null);
      clusters.forEach(
          cluster -> IntStream.range(0, nodes).forEach(node -> watch(cluster, node, guide)));
    } catch (RuntimeException e) {
      // After Ctrl-C, nodes that have ended are no news.
      if (!stopping) {
        throw e;
      }
    }
    stopped.await();
    return null;
  }

  private void start(List<LocalCluster> clusters) {
    terminal.note("Starting " + Text.count((long) nodes * units, "node") + "...");
    clusters.forEach(LocalCluster::startAll);
    clusters.forEach(LocalCluster::awaitHealthy);
    for (LocalCluster other : clusters.subList(1, units)) {
      try (Cairn cairn = Cairn.connect(clusters.get(0).addresses())) {
        cairn.admin().namespace(NamespaceInfo.DEFAULT).units().link(other.addresses());
      }
    }
  }

  private void watch(LocalCluster cluster, int node, Guide guide) {
    var _ =
        cluster
            .onExit(node)
            .thenRun(() -> {
              if (!stopping) {
                guide.nodeEnded(cluster, node);
              }
            });
  }

  private List<Integer> ports(int offset) {
    if (nodes < 1 || nodes > MAX_NODES) {
      throw new Failure(Exit.BAD_INPUT, "--nodes lies between 1 and " + MAX_NODES);
    }
    if (units < 1 || units > Linkage.MAX_UNITS) {
      throw new Failure(Exit.BAD_INPUT, "--units lies between 1 and " + Linkage.MAX_UNITS);
    }
    int all = nodes * units;
    if (port < 1 || port > MAX_PORT - all + 1) {
      throw new Failure(Exit.BAD_INPUT, "--port lies between 1 and " + (MAX_PORT - all + 1));
    }
    List<Integer> ports = IntStream.range(port + offset, port + offset + all).boxed().toList();
    for (int wanted : ports) {
      if (!Ports.isFree(wanted)) {
        throw new Failure(
            Exit.FAILED, "port " + wanted + " is in use or not allowed; choose others with --port");
      }
    }
    return ports;
  }

  private void stop(List<LocalCluster> clusters, Path home) {
    stopping = true;
    clusters.forEach(LocalCluster::close);
    if (dir == null) {
      try (Stream<Path> files = Files.walk(home)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      } catch (IOException | UncheckedIOException e) {
        terminal.report(Failure.from(e));
      }
    }
    stopped.countDown();
  }
}
