package dev.cairn.chaos.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.chaos.machine.Machine;
import dev.cairn.chaos.network.Relay;
import dev.cairn.cli.demo.Jvm;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.demo.Ports;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.consensus.disk.Directories;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.net.Address;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * A cluster of {@code cairn server} processes, numbered from 0, and the means to harm it. Owned by
 * one thread.
 */
public final class Testbed implements AutoCloseable {
  public static final int NOBODY = -1;

  /**
   * For nodes that live for seconds, which would never earn back thorough compiling or huge pages.
   */
  public static final List<String> QUICK_START =
      List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:-UseTransparentHugePages");

  private static final long PATIENCE_SECONDS = 90;

  private final List<Machine> machines = new ArrayList<>();
  private final Set<Integer> killed = new HashSet<>();
  private final Set<Integer> paused = new HashSet<>();
  private final Set<Integer> doomed = new HashSet<>();
  private final Set<Integer> everRuined = new HashSet<>();
  private final List<String> crashes = new ArrayList<>();
  private final LocalCluster cluster;
  private final Relay relay;
  private final Cairn client;
  private final Random luck = new Random(1);

  /** The node whose disk was damaged or wiped. */
  private int ruined = NOBODY;

  /** The process that is not part of the cluster at present. */
  private int vacant;

  /** Starts a healthy cluster. */
  public Testbed(Path directory, Setup setup) throws IOException, InterruptedException {
    this(directory, setup, QUICK_START);
  }

  public Testbed(Path directory, Setup setup, List<String> jvmOptions)
      throws IOException, InterruptedException {
    int nodes = setup.nodes() + (setup.spare() ? 1 : 0);
    this.vacant = setup.spare() ? setup.nodes() : NOBODY;
    List<Integer> ports = Ports.free(3 * nodes);
    List<Address> fronts =
        ports.stream().skip(2L * nodes).map(port -> new Address("127.0.0.1", port)).toList();
    Path planted = Files.createDirectories(directory).resolve("planted");
    this.cluster =
        LocalCluster.in(directory)
            .ports(ports.subList(0, nodes), ports.subList(nodes, 2 * nodes))
            .founders(setup.nodes())
            .advertised(fronts)
            .jvmOptions(jvmOptions.toArray(String[]::new))
            .serverFlags(setup.serverFlags().toArray(String[]::new))
            .classPath(
                setup.breakage() == null
                    ? Jvm.CLASS_PATH
                    : planted + File.pathSeparator + Jvm.CLASS_PATH)
            .environment(node -> machines.isEmpty() ? Map.of() : machine(node).environment())
            .build();
    if (setup.breakage() != null) {
      setup.breakage().plant(planted);
    }
    if (setup.preloaded()) {
      Path library = Machine.compile(directory.toAbsolutePath());
      for (int node = 0; node < nodes; node++) {
        machines.add(new Machine(library, cluster.dataDir(node)));
      }
    }
    this.relay = new Relay();
    try {
      for (int node = 0; node < nodes; node++) {
        relay.open(node, fronts.get(node), cluster.address(node));
      }
      cluster.startAll();
      cluster.awaitHealthy();
      this.client = connect(Duration.ofSeconds(30));

    } catch (RuntimeException e) {
      cluster.close();
      relay.close();
      throw e;
    }
  }

  public LocalCluster cluster() {
    return cluster;
  }

  public Relay relay() {
    return relay;
  }

  public Machine machine(int node) {
    return machines.get(node);
  }

  /** The processes that are part of the cluster, or are joining it. */
  public List<Integer> nodes() {
    return IntStream.range(0, cluster.size()).filter(node -> node != vacant).boxed().toList();
  }

  public int vacant() {
    return vacant;
  }

  /** The process behind a node id, or {@link #NOBODY} for 0. */
  public int nodeOf(int id) {
    if (id != 0 && !relay.nodesById().containsKey(id)) {
      await("node id " + id + " was called", _ -> relay.nodesById().containsKey(id));
    }
    return relay.nodesById().getOrDefault(id, NOBODY);
  }

  /** The latest id of a process. */
  public int idOf(int node) {
    return relay.nodesById().entrySet().stream()
        .filter(known -> known.getValue() == node)
        .mapToInt(Map.Entry::getKey)
        .max()
        .orElseThrow();
  }

  /** Starts the vacant process, which joins the cluster. */
  public void admit(int node) {
    vacant = NOBODY;
    start(node);
  }

  /** Has a node removed from the cluster, and leaves its process vacant, with an empty disk. */
  public void dismiss(int node, Runnable removal) {
    removal.run();
    doomed.add(node);
    kill(List.of(node));
    doomed.remove(node);
    vacant = node;
    try {
      alterDisk(node, () -> wipe(node));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Waits for the cluster to get somewhere, and restarts a node that meets its damage meanwhile.
   */
  public ClusterStatus await(String what, Predicate<ClusterStatus> reached) {
    String last = "";
    for (long startNanos = System.nanoTime();
        NANOSECONDS.toSeconds(System.nanoTime() - startNanos) < PATIENCE_SECONDS; ) {
      if (ruined != NOBODY
          && ruined != vacant
          && !killed.contains(ruined)
          && !cluster.isRunning(ruined)) {
        start(ruined);
      }
      try {
        ClusterStatus status = client.admin().status();
        if (reached.test(status)) {
          return status;
        }
        last = status.toString();
      } catch (CairnException e) {
        last = String.valueOf(e.getMessage());
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(50));
    }
    throw new Overdue("it took over " + PATIENCE_SECONDS + " s until " + what + ": " + last);
  }

  /** A patient client, which the testbed closes. */
  public Cairn client() {
    return client;
  }

  public Cairn connect(Duration timeout) {
    return Cairn.builder().timeout(timeout).connect(cluster.addresses());
  }

  /** The node that leads each shard, in slot order, or {@link #NOBODY}. */
  public List<Integer> leaders() {
    return client.admin().status().shards().stream()
        .map(shard -> nodeOf(shard.group().leader()))
        .toList();
  }

  public boolean wasRuined(int node) {
    return everRuined.contains(node);
  }

  public int ruined() {
    return ruined;
  }

  /** The last words of every node that ended when it had no reason to. */
  public List<String> crashes() {
    nodes().forEach(this::noteCrash);
    return List.copyOf(crashes);
  }

  /** Kills nodes at one instant, as far as any of them can tell. */
  public void kill(Collection<Integer> victims) {
    victims.forEach(this::noteCrash);
    List<Integer> running = victims.stream().filter(cluster::isRunning).toList();
    running.forEach(
        node -> ProcessHandle.of(cluster.pid(node)).ifPresent(ProcessHandle::destroyForcibly));
    running.forEach(cluster::kill);
    killed.addAll(victims);
    paused.removeAll(victims);
  }

  /** Sends SIGTERM, and waits. */
  public void stop(int node) {
    cluster.stop(node);
    killed.add(node);
  }

  public void start(int node) {
    killed.remove(node);
    cluster.start(node);
  }

  public void pause(int node) {
    if (cluster.isRunning(node)) {
      signal("STOP", node);
      paused.add(node);
    }
  }

  /** Has a node that is not running lose what it had not synced. */
  public void losePower(int node, RandomGenerator random) {
    try {
      machine(node).losePower(random);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Allows that a node ends by itself, for a failing disk, before the next healing. */
  public void doom(int node) {
    doomed.add(node);
  }

  /** Kills a node and lets {@code harm} at its files. It may end by itself from then on. */
  public String ruin(int node, Callable<String> harm) throws IOException {
    kill(List.of(node));
    ruined = node;
    everRuined.add(node);
    return alterDisk(node, harm);
  }

  /** Deletes all of a stopped node's files. */
  public String wipe(int node) throws IOException {
    Directories.delete(cluster.dataDir(node));
    return "node " + node;
  }

  private String alterDisk(int node, Callable<String> harm) throws IOException {
    try {
      return harm.call();
    } catch (Exception e) {
      throw new IOException("cannot harm node " + node, e);
    } finally {
      Files.createDirectories(cluster.dataDir(node));
      if (!machines.isEmpty()) {
        machine(node).acceptDisk();
      }
    }
  }

  public void setClocksRight() {
    machines.forEach(machine -> machine.shiftClock(Duration.ZERO));
  }

  /** Ends every fault but wrong clocks, and starts the nodes that are down, without waiting. */
  public void heal() {
    kill(List.copyOf(doomed));
    for (int node : doomed) {
      losePower(node, luck);
    } // What a failed disk did not sync is not to be trusted.
    doomed.clear();
    machines.forEach(Machine::mendDisk);
    relay.liftAll();
    paused.forEach(node -> signal("CONT", node));
    paused.clear();
    for (int node : nodes()) {
      noteCrash(node);
      if (!cluster.isRunning(node)) {
        start(node);
      }
    }
  }

  /** All that a node has printed. */
  public String log(int node) {
    try {
      Path file = cluster.logFile(node);
      return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try (relay;
        cluster;
        client) {
      kill(nodes());
    }
  }

  private void noteCrash(int node) {
    if (!cluster.isRunning(node) && node != ruined && !doomed.contains(node) && killed.add(node)) {
      crashes.add(
          "node "
              + node
              + " ended by itself: "
              + log(node).lines().reduce("", (_, later) -> later));
    }
  }

  private void signal(String name, int node) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + cluster.pid(node))
          .start()
          .onExit()
          .join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
