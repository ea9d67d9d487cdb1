package dev.cairn.chaos.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.history.Recorder;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Routes;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Reads and writes the registers at every node itself, past the relay and whether it leads or not.
 * A real client waits a second for a leader that is frozen or cut off, and then leaves it. Yet only
 * in that second, or on waking, could that one answer with a value that its successor has
 * overwritten. These are the history's negative processes.
 */
final class DirectCalls implements AutoCloseable {
  private static final long INTERVAL_MILLIS = 40;
  private static final long TIMEOUT_MILLIS = 6_000;

  /** Seldom, so that after a split the calls take the old route for a while. */
  private static final long ROUTES_MILLIS = 3_000;

  /**
   * A node that wakes has only moments before it hears of its successor. So a silent one is sent no
   * read until another can have taken writes, and its first reads are then those that would tell.
   */
  private static final long ELECTION_NANOS = MILLISECONDS.toNanos(1_300);

  /** Since when each node has owed an answer. Owned by the network's loop. */
  private final Map<Link, Long> silentSinceNanos = new HashMap<>();

  /** Nodes with a write under way. Owned by the network's loop. */
  private final Set<Link> writing = new HashSet<>();

  private final Network network = new Network("direct-calls", 1);
  private final long client = ThreadLocalRandom.current().nextLong();
  private final Registers registers;
  private final Recorder recorder;
  private volatile ClusterMap map;

  DirectCalls(List<Address> nodes, Registers registers, Recorder recorder) {
    this.registers = registers;
    this.recorder = recorder;
    List<Link> links =
        nodes.stream().map(node -> new Link(network, node, Hello.anonymous())).toList();
    this.map = links.get(0).call(Routes.METHOD, Method.NONE, TIMEOUT_MILLIS).join().map();
    var _ =
        network
            .loop()
            .scheduleWithFixedDelay(
                () -> {
                  links.forEach(this::write);
                  links.forEach(this::read);
                },
                0,
                INTERVAL_MILLIS,
                MILLISECONDS);
    var _ =
        network
            .loop()
            .scheduleWithFixedDelay(
                () -> links.forEach(this::learnRoutes), ROUTES_MILLIS, ROUTES_MILLIS, MILLISECONDS);
  }

  private void learnRoutes(Link node) {
    var _ =
        node.call(Routes.METHOD, Method.NONE, TIMEOUT_MILLIS)
            .thenAccept(routes -> map = map.withNewsOf(routes.map().shards()));
  }

  private void read(Link node) {
    Long since = silentSinceNanos.putIfAbsent(node, System.nanoTime());
    if (since != null && System.nanoTime() - since < ELECTION_NANOS) {
      return;
    }
    String key = registers.keys.current(ThreadLocalRandom.current());
    Read get = Read.Get.of(key.getBytes(UTF_8));
    int shard = map.shardAt(get.slot()).id();
    Recorder.Call call = recorder.invoke(-1 - recorder.newProcess(), "read", key, null);
    var _ =
        node.call(
                Reads.METHOD,
                new Reads(shard, NamespaceInfo.DEFAULT_ID, List.of(get)),
                TIMEOUT_MILLIS)
            .whenComplete((reply, _) -> {
              silentSinceNanos.remove(node);
              if (reply instanceof Reply.Served served) {
                call.returned(
                    served.results().get(0) instanceof Result.Found found
                        ? new String(found.value(), UTF_8)
                        : null);
              } else {
                call.failed();
              }
            });
  }

  /** One at a time, as each that has no answer may take effect at any later time. */
  private void write(Link node) {
    if (!writing.add(node)) {
      return;
    }
    String key = registers.keys.current(ThreadLocalRandom.current());
    long value = registers.newValue();
    Write put =
        new Write.Put(
            key.getBytes(UTF_8), null, Long.toString(value).getBytes(UTF_8), Write.ANY, null);
    long nowMillis = System.currentTimeMillis();
    Writes batch =
        new Writes(
            map.shardAt(put.slot()).id(),
            NamespaceInfo.DEFAULT_ID,
            client,
            new long[] {value},
            List.of(put),
            nowMillis,
            nowMillis,
            0);
    Recorder.Call call =
        recorder.invoke(-1 - recorder.newProcess(), "write", key, Long.toString(value));
    var _ =
        node.call(Writes.METHOD, batch, TIMEOUT_MILLIS)
            .whenComplete((reply, error) -> {
              writing.remove(node);
              if (reply instanceof Reply.Served served
                  && served.results().stream().anyMatch(Result.Written.class::isInstance)) {
                call.ok();
              } else if (error != null && CallException.from(error).fault() == Fault.UNKNOWN) {
                call.unknown();
              } else {
                call.failed();
              }
            });
  }

  @Override
  public void close() {
    network.close();
  }
}
