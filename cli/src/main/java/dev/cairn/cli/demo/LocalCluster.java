package dev.cairn.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.cairn.cli.admin.Goal;
import dev.cairn.cli.admin.Watch;
import dev.cairn.cli.console.HttpPort;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Nodes on loopback, each a {@code cairn server} process of its own, numbered from 0. Thread-safe.
 *
 * <pre>{@code
 * try (LocalCluster cluster = LocalCluster.in(directory).nodes(3).build()) {
 *   cluster.startAll();
 *   cluster.awaitHealthy();
 *   cluster.kill(0);
 * }
 * }</pre>
 */
public final class LocalCluster implements AutoCloseable {
  private static final long STOP_SECONDS = 15;

  private final Path directory;
  private final List<Integer> ports;
  private final List<Integer> respPorts;
  private final int founders;
  private final List<String> jvmOptions;
  private final List<String> serverFlags;
  private final List<Address> advertised;
  private final String classPath;
  private final boolean disposable;
  private final @Nullable Path certs;
  private final IntFunction<Map<String, String>> environment;

  /** The nodes that were started and not since ended by this object. */
  private final Map<Integer, Process> processes = new HashMap<>();

  private boolean closed;

  /** Once the founders have started, a node may find the cluster through any other. */
  private volatile boolean founded;

  private LocalCluster(Builder builder) {
    this.directory = builder.directory;
    List<Integer> free = builder.ports.isEmpty() ? Ports.free(2 * builder.nodes) : List.of();
    this.ports = builder.ports.isEmpty() ? free.subList(0, builder.nodes) : builder.ports;
    this.respPorts =
        builder.ports.isEmpty() ? free.subList(builder.nodes, free.size()) : builder.respPorts;
    this.founders = Math.min(builder.founders, ports.size());
    this.jvmOptions = builder.jvmOptions;
    this.serverFlags = builder.serverFlags;
    this.advertised = builder.advertised;
    this.classPath = builder.classPath;
    this.disposable = builder.disposable;
    this.certs = builder.certs;
    this.environment = builder.environment;
  }

  /** Describes a cluster that keeps its data and logs in a directory. */
  public static Builder in(Path directory) {
    return new Builder(directory.toAbsolutePath());
  }

  public int size() {
    return ports.size();
  }

  public Address address(int node) {
    return new Address(Ports.HOST, ports.get(node));
  }

  public Address http(int node) {
    return new Address(Ports.HOST, ports.get(node) + HttpPort.OFFSET);
  }

  /** Where a node serves the Redis protocol. */
  public Address resp(int node) {
    return new Address(Ports.HOST, respPorts.get(node));
  }

  /** Where others reach each node, separated by commas. */
  public String addresses() {
    return addresses(size());
  }

  private String addresses(int nodes) {
    return IntStream.range(0, nodes)
        .mapToObj(i -> (advertised.isEmpty() ? address(i) : advertised.get(i)).toString())
        .collect(joining(","));
  }

  public Path dataDir(int node) {
    return directory.resolve("node-" + node);
  }

  /** All that the node has printed, over all its starts. */
  public Path logFile(int node) {
    return directory.resolve("node-" + node + ".log");
  }

  /** The arguments of {@code cairn} that run the node. */
  public List<String> arguments(int node) {
    List<String> arguments = new ArrayList<>();
    arguments.addAll(List.of("server", "--data-dir", dataDir(node).toString()));
    arguments.addAll(
        List.of(
            "--listen",
            address(node).toString(),
            "--join",
            addresses(founded ? size() : founders)));
    arguments.addAll(List.of("--resp", resp(node).toString()));
    if (!advertised.isEmpty()) {
      arguments.addAll(List.of("--advertise", advertised.get(node).toString()));
    }
    if (certs != null) {
      arguments.addAll(List.of("--certs", certs.toString()));
    }
    arguments.addAll(serverFlags);
    return arguments;
  }

  /** Starts the founders. The other nodes join when they are started. */
  public void startAll() {
    IntStream.range(0, founders).forEach(this::start);
    founded = true;
  }

  /** Starts a node's process, without waiting for it to serve. */
  public synchronized void start(int node) {
    if (closed || isRunning(node)) {
      throw new IllegalStateException("node " + node + " is running, or the cluster is closed");
    }
    try {
      Files.createDirectories(directory);
      ProcessBuilder process = Jvm.cairn(classPath, jvmOptions, arguments(node));
      process.environment().putAll(environment.apply(node));
      process.redirectErrorStream(true).redirectOutput(Redirect.appendTo(logFile(node).toFile()));
      processes.put(node, process.start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public synchronized boolean isRunning(int node) {
    return processes.containsKey(node) && process(node).isAlive();
  }

  public long pid(int node) {
    return process(node).pid();
  }

  /** Completes with the exit code of the node's present process. */
  public CompletableFuture<Integer> onExit(int node) {
    return process(node).onExit().thenApply(Process::exitValue);
  }

  /** Sends SIGKILL, and waits until the process is gone. */
  public void kill(int node) {
    release(node).destroyForcibly().onExit().join();
  }

  /** Sends SIGTERM, and waits until the process is gone. One that lingers is killed. */
  public void stop(int node) {
    terminate(release(node)).join();
  }

  /** A client with every right. */
  public Cairn connect(Duration timeout) {
    return (certs == null ? Cairn.builder() : Cairn.builder().certs(certs))
        .timeout(timeout)
        .connect(addresses());
  }

  public ClusterStatus awaitHealthy() {
    return awaitHealthy(Watch.DEFAULT_WAIT);
  }

  /** As {@link #awaitHealthy(Duration)}, until nothing is left to move either. */
  public ClusterStatus awaitBalanced(Duration timeout) {
    return Goal.BALANCED.await(this::connect, timeout, this::checkAlive);
  }

  /** Waits until the cluster is healthy, and fails at once if a node ends of its own accord. */
  public ClusterStatus awaitHealthy(Duration timeout) {
    return Goal.HEALTHY.await(this::connect, timeout, this::checkAlive);
  }

  /** Stops every node, and leaves the directory as it is. */
  @Override
  public synchronized void close() {
    closed = true;
    processes.values().stream()
        .map(process -> disposable ? process.destroyForcibly().onExit() : terminate(process))
        .toList()
        .forEach(CompletableFuture::join);
    processes.clear();
  }

  private synchronized Process process(int node) {
    Process process = processes.get(node);
    if (process == null) {
      throw new IllegalStateException("node " + node + " is not running");
    }
    return process;
  }

  private synchronized Process release(int node) {
    Process process = process(node);
    processes.remove(node);
    return process;
  }

  private static CompletableFuture<Process> terminate(Process process) {
    process.destroy();
    return process
        .onExit()
        .orTimeout(STOP_SECONDS, SECONDS)
        .exceptionallyCompose(_ -> process.destroyForcibly().onExit());
  }

  private synchronized void checkAlive() {
    for (int node : processes.keySet()) {
      if (!isRunning(node)) {
        throw new Failure(
            Exit.FAILED, "the node at " + address(node) + " has ended: " + lastWords(node));
      }
    }
  }

  private String lastWords(int node) {
    try {
      return new String(Files.readAllBytes(logFile(node)), UTF_8)
          .lines()
          .reduce("it printed nothing", (_, later) -> later)
          .replaceFirst("^cairn: ", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** By default, three nodes on free ports. */
  public static final class Builder {
    private final Path directory;
    private int nodes = 3;
    private int founders = Integer.MAX_VALUE;
    private List<Integer> ports = List.of();
    private List<Integer> respPorts = List.of();
    private List<String> jvmOptions = List.of();
    private List<String> serverFlags = List.of();
    private List<Address> advertised = List.of();
    private String classPath = Jvm.CLASS_PATH;
    private boolean disposable;
    private @Nullable Path certs;
    private IntFunction<Map<String, String>> environment = _ -> Map.of();

    private Builder(Path directory) {
      this.directory = directory;
    }

    /** So many nodes, on free ports. */
    public Builder nodes(int nodes) {
      this.nodes = nodes;
      return this;
    }

    /** Only the first so many nodes found the cluster. */
    public Builder founders(int founders) {
      this.founders = founders;
      return this;
    }

    /** One node on each of these ports, with the Redis protocol on each of the others. */
    public Builder ports(List<Integer> ports, List<Integer> respPorts) {
      this.respPorts = List.copyOf(respPorts);
      this.ports = List.copyOf(ports);
      return this;
    }

    /** Options that come after the usual ones and CAIRN_JAVA_OPTS. None may hold a space. */
    public Builder jvmOptions(String... options) {
      this.jvmOptions = List.of(options);
      return this;
    }

    /** Further flags for every {@code cairn server}. */
    public Builder serverFlags(String... flags) {
      this.serverFlags = List.of(flags);
      return this;
    }

    /** Where others reach each node, if something stands in front of its port. */
    public Builder advertised(List<Address> addresses) {
      this.advertised = List.copyOf(addresses);
      return this;
    }

    /** Secures the nodes, which share this identity. */
    public Builder certs(Path directory) {
      this.certs = directory;
      return this;
    }

    /** Closing kills the nodes, which is a second quicker than stopping them. */
    public Builder disposable() {
      this.disposable = true;
      return this;
    }

    /** The class path of the nodes, in place of this JVM's. */
    public Builder classPath(String classPath) {
      this.classPath = classPath;
      return this;
    }

    /** Further environment variables for each node. */
    public Builder environment(IntFunction<Map<String, String>> environment) {
      this.environment = environment;
      return this;
    }

    /** The cluster, with no node started yet. */
    public LocalCluster build() {
      return new LocalCluster(this);
    }
  }
}
