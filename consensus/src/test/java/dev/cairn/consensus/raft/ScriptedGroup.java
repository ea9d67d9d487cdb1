package dev.cairn.consensus.raft;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import dev.cairn.consensus.lease.Lease;
import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.peer.Peers;
import dev.cairn.consensus.peer.Transport;
import dev.cairn.consensus.snapshot.Throttle;
import dev.cairn.consensus.time.ManualClocks;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Server;
import dev.cairn.protocol.net.Services;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Three real replicas and room for a fourth, on sockets and disks, whose messages a test can stop.
 * The clocks behind leases and promises move only when told to, while JRaft's timers run on:
 * whatever happens with those clocks still has happened within one lease period.
 */
final class ScriptedGroup implements AutoCloseable {
  /** Decides what becomes of a call. It delivers it by asking {@code send}. */
  interface Rule {
    CompletableFuture<Envelope.Answer> route(
        Method<?, ?> method, Supplier<CompletableFuture<Envelope.Answer>> send);
  }

  static final Rule CUT = (_, _) -> failedFuture(new CallException(Fault.UNREACHABLE, "cut"));
  static final Rule OPEN = (_, send) -> send.get();

  private static final AtomicInteger PORTS_TRIED = new AtomicInteger();
  private static final Members FOUNDERS = Members.founding(1, List.of(1, 2, 3));

  private record Running(
      Network network,
      Server server,
      SharedLog log,
      Replicas replicas,
      Register register,
      Replica<Register.Value, Long> replica) {}

  final ManualClocks clocks = new ManualClocks();
  private final String clusterId = UUID.randomUUID().toString();
  private final Map<List<Integer>, Rule> rules = new ConcurrentHashMap<>();
  private final Map<List<Integer>, Predicate<EntryMeta>> withheld = new ConcurrentHashMap<>();
  private final Map<Integer, Running> running = new ConcurrentHashMap<>();
  private final Map<Integer, Address> addresses = new HashMap<>();
  final List<Throwable> fatal = new CopyOnWriteArrayList<>();
  private final Path directory;

  ScriptedGroup(Path directory) throws IOException {
    this.directory = directory;
    for (int node = 1; node <= 4; node++) {
      addresses.put(node, freeAddress());
    }
    for (int node : FOUNDERS.nodes()) {
      start(node, true, new Register(1, FOUNDERS));
    }
  }

  Replica<Register.Value, Long> replica(int node) {
    return running.get(node).replica;
  }

  long term(int node) {
    return replica(node).report().term();
  }

  void route(int from, int to, Rule rule) {
    rules.put(List.of(from, to), rule);
  }

  /** Stops the requests that carry an entry of some kind. */
  void withhold(int from, int to, Predicate<EntryMeta> entries) {
    withheld.put(List.of(from, to), entries);
  }

  void cut(int one, int other) {
    route(one, other, CUT);
    route(other, one, CUT);
  }

  /** Lets time pass until one of the nodes holds a lease, and gives it. */
  int elect(Integer... among) {
    int leader =
        await()
            .until(
                () -> {
                  clocks.advance(Lease.PERIOD_MILLIS / 3);
                  return Stream.of(among).filter(node -> replica(node).isLeader()).findAny();
                },
                Optional::isPresent)
            .orElseThrow();
    await().until(replica(leader).leadership::holdsLease);
    return leader;
  }

  void write(int node, long number) {
    replica(node).propose(new Register.Value(number, null)).join();
  }

  /** What a linearizable read on the node returns, if it is served. */
  OptionalLong read(int node) {
    return replica(node).confirmLeadership().join()
        ? OptionalLong.of(running.get(node).register.state.number())
        : OptionalLong.empty();
  }

  Members members(int node) {
    return running.get(node).register.members();
  }

  void startBlank(int node, Members members) throws IOException {
    if (running.containsKey(node)) {
      stop(node);
    }
    start(node, true, new Register(0, members));
  }

  /** Shows every replica an operation, as a heartbeat would. */
  void tend(Operation operation) {
    running.values().forEach(each -> each.replica.tend(Optional.of(operation)));
  }

  void restart(int node) throws IOException {
    stop(node);
    start(node, false, running.get(node).register);
  }

  @Override
  public void close() {
    running.keySet().forEach(this::stop);
    assertThat(fatal).isEmpty();
  }

  private void start(int node, boolean create, Register register) throws IOException {
    Network network = new Network("node-" + node, 1);
    Services services = new Services();
    services.identify(clusterId, node);
    Peers peers = new Peers(network, clusterId, node);
    addresses.forEach(peers::locate);
    SharedLog log = new SharedLog(directory.resolve("log-" + node), create, fatal::add);
    Replicas replicas =
        new Replicas(
            new Replicas.Parts(
                clusterId,
                node,
                log,
                scripted(peers),
                network.loop(),
                clocks,
                true,
                Long.MAX_VALUE,
                new Throttle(() -> 1 << 30),
                fatal::add),
            services);
    var replica = replicas.start(1, register);
    Server server = new Server(addresses.get(node), services, network, network, 0);
    running.put(node, new Running(network, server, log, replicas, register, replica));
  }

  private void stop(int node) {
    Running parts = running.get(node);
    parts.server.close();
    parts.replicas.close();
    parts.network.close();
    parts.log.close();
  }

  /**
   * Below the ports that outgoing connections take, and apart from those of the other modules'
   * tests.
   */
  private static Address freeAddress() throws IOException {
    while (true) {
      int port =
          4_000
              + Integer.getInteger("cairn.portLane", 0) % 4 * 500
              + PORTS_TRIED.getAndIncrement() % 500;
      try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return new Address("127.0.0.1", free.getLocalPort());
      } catch (BindException taken) {
        // The next may be free.
      }
    }
  }

  private Transport scripted(Peers peers) {
    return new Transport() {
      @Override
      @SuppressWarnings(
          "unchecked") // Snapshots pass by the rules, so every other reply is an Answer.
      public <Q, R> CompletableFuture<R> call(
          int node, Traffic traffic, Method<Q, R> method, Q request, long timeoutMillis) {
        if (traffic == Traffic.SNAPSHOTS) {
          return peers.call(node, traffic, method, request, timeoutMillis);
        }
        if (method.equals(Envelope.APPEND)
            && Envelope.parse(AppendEntriesRequest.parser(), ((Envelope) request).message())
                .getEntriesList()
                .stream()
                .anyMatch(withheld.getOrDefault(List.of(peers.self(), node), _ -> false))) {
          return failedFuture(new CallException(Fault.UNREACHABLE, "withheld"));
        }
        return (CompletableFuture<R>)
            rules
                .getOrDefault(List.of(peers.self(), node), OPEN)
                .route(
                    method,
                    () ->
                        (CompletableFuture<Envelope.Answer>)
                            peers.call(node, traffic, method, request, timeoutMillis));
      }
    };
  }
}
