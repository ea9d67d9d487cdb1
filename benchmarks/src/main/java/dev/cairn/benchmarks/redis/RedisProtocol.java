package dev.cairn.benchmarks.redis;

import dev.cairn.benchmarks.program.Duel;
import dev.cairn.benchmarks.program.Workspace;
import dev.cairn.cli.Program;
import dev.cairn.cli.bench.DatasetOptions;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchmarks/redis}. */
@Command(
    name = "benchmarks/redis",
    description =
        "Measures the Redis protocol. Needs kvrocks, and Valkey 9's programs, on the PATH.")
public final class RedisProtocol implements Callable<Integer> {
  private static final String VALUE = "x".repeat(100);
  private static final String SET = "SET key:__rand_int__ " + VALUE;
  private static final String GET = "GET key:__rand_int__";
  private static final List<String> OF_TYPES =
      List.of(
          "INCR n:__rand_int__",
          "HSET hash f:__rand_int__ " + VALUE,
          "HGET hash f:__rand_int__",
          "LPUSH list " + VALUE,
          "LRANGE list 0 99",
          "SADD set m:__rand_int__",
          "SISMEMBER set m:__rand_int__",
          "ZADD sorted __rand_int__ m:__rand_int__",
          "ZRANK sorted m:__rand_int__");

  /** A minute, for the JIT compilers. */
  private static final int WARM_UP_RUNS = 15;

  enum Part {
    ONE,
    THREE,
    TYPES,
    CONNECTIONS,
    LARGE
  }

  @Option(
      names = "--parts",
      paramLabel = "P",
      split = ",",
      description = "Of one, three, types, connections and large. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Mixin private DatasetOptions data;
  @Mixin private Workspace workspace;

  private final Terminal terminal;

  private RedisProtocol(Terminal terminal) {
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    Program.run(RedisProtocol::new, args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (Part part : parts) {
      workspace.with(
          part,
          nodes -> describe(part, nodes),
          (cluster, directory) -> measure(part, cluster, directory));
    }
    return 0;
  }

  private void measure(Part part, LocalCluster cluster, Path directory)
      throws IOException, InterruptedException {
    try (Daemons peers = new Daemons(directory)) {
      switch (part) {
        case ONE ->
            compare(
                cluster.resp(0),
                "Kvrocks",
                peers.kvrocks(),
                List.of(
                    new Load(SET, 4, 64),
                    new Load(GET, 4, 64),
                    new Load(SET, 50, 1),
                    new Load(GET, 50, 1)));
        case TYPES ->
            compare(
                cluster.resp(0),
                "Kvrocks",
                peers.kvrocks(),
                OF_TYPES.stream().map(command -> new Load(command, 50, 16)).toList());
        case THREE -> compareReplicated(cluster, peers.valkeyWithReplicas());
        case CONNECTIONS -> say(Extremes.connections(cluster));
        case LARGE -> Extremes.collections(cluster).forEach(this::say);
      }
    }
  }

  private static LocalCluster.Builder describe(Part part, LocalCluster.Builder cluster) {
    return switch (part) {
      case ONE, TYPES -> cluster.nodes(1);
      case THREE -> cluster.nodes(3);
      case CONNECTIONS -> cluster.nodes(3).jvmOptions("-Xmx512m");
      case LARGE -> cluster.nodes(4).founders(3).jvmOptions("-Xmx512m");
    };
  }

  private void compareReplicated(LocalCluster cluster, Address valkey) throws InterruptedException {

    compare(
        cluster.resp(0),
        "Valkey",
        valkey,
        List.of(new Load(SET, 4, 64), new Load(SET, 32, 1), new Load(GET, 4, 64)));
    try (Store own = new LettuceStore(cluster.resp(0), 0);
        Store peer = new LettuceStore(valkey, 2)) {
      say(
          "Lettuce, against WAIT 2: "
              + Duel.of(own, "Valkey", peer, List.of(Workload.PUT256), data.dataset(), terminal));
    }
  }

  private void compare(Address cairn, String name, Address peer, List<Load> loads)
      throws InterruptedException {
    for (Address server : List.of(cairn, peer)) {
      Load.fill(server, VALUE);
    }
    for (int run = 0; run < WARM_UP_RUNS; run++) {
      loads.get(run % loads.size()).run(cairn);
    }
    for (Load load : loads) {
      say(Duel.of(load, () -> load.run(cairn), name, () -> load.run(peer)));
    }
  }

  private void say(String line) {
    terminal.println(line);
    terminal.flush();
  }
}
