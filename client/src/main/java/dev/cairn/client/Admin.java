package dev.cairn.client;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.HotKey;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Namespaces;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;

/** Operations on the cluster as a whole. They block, and fail with {@link CairnException}. */
public final class Admin {
  private static final int POLL_MILLIS = 50;
  private static final long HOT_MILLIS = 1_000;

  private final Invoker invoker;
  private final Cluster cluster;
  private final Duration timeout;

  Admin(Invoker invoker) {
    this.invoker = invoker;
    this.cluster = invoker.cluster();
    this.timeout = cluster.dialer().timeout();
  }

  /** {@return the state of every node and shard, which any one live node can give} */
  public ClusterStatus status() {
    return cluster.askAny(ClusterStatus.METHOD, Method.NONE, false);
  }

  /**
   * Creates a namespace, unless it exists. A cluster holds up to 1,000.
   *
   * @param name 1 to 64 letters, digits, '_', '.' or '-', starting with a letter or digit
   * @return whether this call created it
   */
  public boolean createNamespace(String name) {
    return createNamespace(name, NamespaceOptions.none());
  }

  /**
   * As {@link #createNamespace(String)}, with an engine and limits. One that exists is left as it
   * is.
   *
   * @param name its name
   * @param options its settings
   * @return whether this call created it
   */
  public boolean createNamespace(String name, NamespaceOptions options) {
    options.check(options.cache);
    var create =
        new Namespaces.Create(
            name, ThreadLocalRandom.current().nextLong(), options.cache, options.settings);
    boolean isNew = cluster.askAny(Namespaces.CREATE, create, true).isNew();
    cluster.catchUp();
    return isNew;
  }

  /**
   * Finds a namespace, to change, clear or drop it.
   *
   * @param name its name
   * @return the operations on it as a whole
   */
  public NamespaceAdmin namespace(String name) {
    return new NamespaceAdmin(invoker, require(cluster.currentMap(), name));
  }

  static NamespaceInfo require(ClusterMap map, String name) {
    NamespaceInfo.checkName(name);
    return map.namespace(name)
        .orElseThrow(() ->
            new CairnException(
                CairnException.Reason.NO_SUCH_NAMESPACE, "there is no namespace '" + name + "'"));
  }

  /** {@return the operations on each namespace, by name} */
  public List<NamespaceAdmin> allNamespaces() {
    return cluster.currentMap().tenants().byId().values().stream()
        .sorted(comparing(NamespaceInfo::name))
        .map(info -> new NamespaceAdmin(invoker, info))
        .toList();
  }

  /** {@return the keys that take a large part of their leaders' traffic now} */
  public HotKeys hotKeys() {
    Map<Integer, CompletableFuture<HotKey.Led>> asked = new TreeMap<>();
    for (NodeInfo node : cluster.freshRoutes().map().presentNodes()) {
      asked.put(
          node.id(),
          cluster.call(
              node.id(), HotKey.Led.METHOD, Method.NONE, Math.min(timeout.toMillis(), HOT_MILLIS)));
    }
    List<HotKey> keys = new ArrayList<>();
    List<Integer> unanswered = new ArrayList<>();
    asked.forEach((node, led) -> {
      try {
        keys.addAll(led.join().keys());
      } catch (CompletionException e) {
        if (CallException.from(e).fault() == Fault.DENIED) {
          throw CairnException.after(CallException.from(e), false);
        }
        unanswered.add(node);
      }
    });
    keys.sort(comparingLong(key -> -(key.reads() + key.writes())));
    return new HotKeys(keys, unanswered);
  }

  /** {@return the calls that steer where data is kept} */
  public Placement placement() {
    return new Placement(cluster);
  }

  /** {@return the operations on users and their rights} */
  public UserAdmin users() {
    return new UserAdmin(cluster);
  }

  /** {@return a backup that begins now, to be read shard by shard} */
  public Backup backup() {
    return new Backup(cluster);
  }

  /** {@return the names of all namespaces, sorted} */
  public List<String> namespaces() {
    return allNamespaces().stream().map(namespace -> namespace.info().name()).toList();
  }

  /** {@return the ids of all shards, in slot order} */
  public List<Integer> shards() {
    return cluster.freshRoutes().map().shards().stream().map(ShardInfo::id).toList();
  }

  /**
   * Has every replica of a shard read all its data at one log index, while serving. The time-out
   * applies only while a replica is not at work on it.
   *
   * @param shard one of {@link #shards}
   * @return the replicas' digests
   */
  public Verification verify(int shard) {
    ShardInfo info =
        cluster
            .freshRoutes()
            .map()
            .shard(shard)
            .orElseThrow(() ->
                new CairnException(CairnException.Reason.NOT_FOUND, "there is no shard " + shard));
    Digests.Mark mark = cluster.askAny(Digests.TAKE, new Digests.Mark(shard, 0), false);
    Map<Integer, Digests.Digest> digests = new TreeMap<>();
    List<Integer> unanswered = new ArrayList<>();
    for (int node : info.nodes()) {
      fetch(node, mark)
          .ifPresentOrElse(digest -> digests.put(node, digest), () -> unanswered.add(node));
    }
    return new Verification(shard, mark.index(), digests, unanswered);
  }

  /** As far as this client has heard, which for a name that it has not heard of it checks. */
  NamespaceInfo find(String name) {
    return cluster.routes().map().namespace(name).orElseGet(() -> namespace(name).info());
  }

  private Optional<Digests.Digest> fetch(int node, Digests.Mark mark) {
    long deadlineNanos = System.nanoTime() + timeout.toNanos();
    while (System.nanoTime() - deadlineNanos < 0) {
      try {
        return Optional.of(cluster.call(node, Digests.FETCH, mark, timeout.toMillis()).join());
      } catch (CompletionException e) {
        Fault fault = CallException.from(e).fault();
        if (fault == Fault.BUSY) {
          deadlineNanos = System.nanoTime() + timeout.toNanos();
        }
        if (fault == Fault.UNREACHABLE || !Cluster.pause(POLL_MILLIS)) {
          break;
        }
      }
    }
    return Optional.empty();
  }
}
