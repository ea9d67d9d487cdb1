package dev.cairn.chaos.workload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;

import dev.cairn.chaos.history.Recorder;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.thread.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs workloads until it is closed. Each has a thread on each of several real clients. */
public final class Traffic implements AutoCloseable {
  /** From a client that gives up within a failover to one that retries through any fault. */
  private static final List<Duration> TIMEOUTS =
      Stream.of(400, 1_000, 2_500, 10_000).map(Duration::ofMillis).toList();

  /** Leaves the nodes cores enough to start and to hold elections on time. */
  private static final long MAX_PAUSE_MILLIS = 40;

  /** Enough keys to reach every shard. */
  private static final Map<String, String> PROBES =
      IntStream.range(0, 50).boxed().collect(toMap(i -> "probe" + i, _ -> ""));

  private final ExecutorService threads = Threads.elastic("workload");
  private final List<Cairn> clients;
  private final List<Generator> generators;
  private final List<DirectCalls> directCalls = new ArrayList<>();
  private final List<CompletableFuture<Void>> workers = new ArrayList<>();
  private final List<Cairn> own = new ArrayList<>();
  private final Recorder recorder;
  private volatile boolean stopped;

  /** Traffic through some clients and proxies, and reads that go straight to some addresses. */
  public Traffic(
      List<Cairn> clients,
      List<Address> direct,
      List<Address> proxies,
      Collection<Workload> workloads,
      Recorder recorder,
      long seed) {
    this.recorder = recorder;
    this.clients = clients;
    this.generators = workloads.stream().map(workload -> workload.generator(proxies)).toList();
    generators.forEach(generator -> generator.prepare(clients.get(clients.size() - 1)));
    SplittableRandom seeds = new SplittableRandom(seed);
    for (Generator generator : generators) {
      for (Cairn client : clients) {
        Caller caller = new Caller(client, recorder, seeds.split());
        workers.add(CompletableFuture.runAsync(() -> work(generator, caller), threads));
      }
      if (generator instanceof Registers registers && !direct.isEmpty()) {
        directCalls.add(new DirectCalls(direct, registers, recorder));
      }
    }
  }

  /** Traffic through clients of its own, which differ in their patience. */
  public static Traffic on(
      Testbed bed, Collection<Workload> workloads, Recorder recorder, long seed) {
    List<Cairn> clients = TIMEOUTS.stream().map(timeout -> connect(bed, timeout)).toList();
    Traffic traffic =
        new Traffic(
            clients,
            IntStream.range(0, bed.cluster().size()).mapToObj(bed.cluster()::address).toList(),
            IntStream.range(0, bed.cluster().size()).mapToObj(bed.cluster()::resp).toList(),
            workloads,
            recorder,
            seed);
    traffic.own.addAll(clients);
    return traffic;
  }

  /**
   * Whether each client can write and read in every shard, and reach the placement driver, now.
   * They all ask at once.
   */
  public boolean isServed() {
    return clients.stream()
        .map(client -> CompletableFuture.supplyAsync(() -> isServed(client), threads))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .reduce(true, Boolean::logicalAnd);
  }

  private static boolean isServed(Cairn client) {
    try {
      Namespace<String, String> data = client.namespace(NamespaceInfo.DEFAULT);
      data.putAll(PROBES);
      data.getAll(PROBES.keySet());
      client.admin().namespaces();
      return true;
    } catch (CairnException e) {
      return false;
    }
  }

  /** Stops, then reads everything that was written, and says whether it could. */
  public boolean finish(Cairn patient) {
    close();
    Caller reader = new Caller(patient, recorder, new SplittableRandom());
    try {
      return generators.stream().allMatch(generator -> generator.finish(reader));
    } finally {
      generators.forEach(Generator::stop);
    }
  }

  @Override
  public void close() {
    if (!stopped) {
      stopped = true;
      directCalls.forEach(DirectCalls::close);
      threads.shutdown();
      try {
        workers.forEach(CompletableFuture::join);
      } finally {
        generators.forEach(Generator::stop);
        own.forEach(Cairn::close);
      }
    }
  }

  private void work(Generator generator, Caller caller) {
    while (!stopped) {
      try {
        generator.step(caller);
      } catch (CairnException notOpenedYet) {
        // A namespace could not be opened, so no operation began.
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(caller.random.nextLong(MAX_PAUSE_MILLIS)));
    }
  }

  /** The shortest time-out is also short for a first connection on a busy machine. */
  private static Cairn connect(Testbed bed, Duration timeout) {
    for (int triesLeft = 20; ; triesLeft--) {
      try {
        return bed.connect(timeout);
      } catch (CairnException e) {
        if (triesLeft == 0) {
          throw e;
        }
      }
    }
  }
}
