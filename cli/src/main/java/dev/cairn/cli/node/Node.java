package dev.cairn.cli.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.cli.console.HttpPort;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.pd.formation.DataDirectory;
import dev.cairn.pd.formation.Formation;
import dev.cairn.pd.formation.Identity;
import dev.cairn.pd.plan.Candidate;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.access.Guard;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Server;
import dev.cairn.protocol.net.Services;
import dev.cairn.protocol.net.Tls;
import dev.cairn.protocol.thread.Threads;
import dev.cairn.proxy.Proxy;
import dev.cairn.store.storage.Rocks;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node: its port, its data directory and its roles. Thread-safe. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final long FORMATION_POLL_MILLIS = 100;

  private final NodeSettings settings;
  private final DataDirectory directory;
  private final @Nullable Tls tls;
  private final Guard guard;
  private final Services services;
  private final Network clients;
  private final Network peers;
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final Roles roles = new Roles(this::fail);
  private @Nullable Server server;
  private @Nullable Proxy proxy;
  private @Nullable HttpPort http;
  private volatile boolean closed;

  private Node(NodeSettings settings, @Nullable Tls tls, DataDirectory directory) {
    this.settings = settings;
    this.directory = directory;
    this.tls = tls;
    this.guard = new Guard(tls != null, roles::map);
    this.services = new Services(guard);
    this.clients = new Network("clients", Math.max(1, cores() / 2), tls);
    this.peers = new Network("peers", 1, tls);
  }

  /**
   * Starts a node. An empty one goes on to look for its cluster in the background, and so does one
   * that is damaged.
   *
   * @throws IOException with one line that says why it cannot run
   */
  public static Node start(NodeSettings settings) throws IOException {
    Node node = null;
    try {
      node =
          new Node(
              settings,
              settings.certs().map(Tls::ofNode).orElse(null),
              new DataDirectory(settings.dataDir()));
      node.open();
      return node;
    } catch (IOException | DiskException e) {
      if (node != null) {
        node.fail(e);
        node.close();
        if (e instanceof DiskException disk
            && disk.isDamage()
            && node.directory.isCondemned()
            && node.directory.former().isEmpty()) {
          LOG.error(disk.getMessage());
          return start(settings);
        }
      }
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Completes if the node cannot go on safely. Its process should then end. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Hands over leaderships, unless the node has failed, and stops. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (directory;
        peers;
        clients;
        roles;
        Server listening = server) {
      if (http != null) {
        http.close();
      }
      if (proxy != null) {
        proxy.close();
      }
      if (!failure.isDone()) {
        roles.retire();
      }
    }
  }

  private synchronized void open() throws IOException {
    if (directory.isRecovering()) {
      throw new IOException(
          "the recovery of " + directory.path() + " was cut short; run 'cairn recover' again");
    }
    Candidate self =
        new Candidate(
            directory.identity().disk(),
            settings.advertise(),
            settings.zone(),
            settings.roles(),
            cores(),
            settings.shards(),
            settings.clusterSettings(),
            directory.former().map(Identity::nodeId).orElse(0),
            settings.maxLevel());
    Formation formation = new Formation(directory, self, contacts(), peers);
    formation.serve(services);
    server =
        new Server(
            settings.listen(), services, clients, peers, Runtime.getRuntime().maxMemory() / 16);
    http = new HttpPort(settings.http(), settings.advertise(), guard, tls);
    if (settings.resp().isPresent()) {
      proxy = new Proxy(settings.resp().get(), tls);
    }
    Rocks.loadLibrary(directory.path());
    if (directory.identity().roster() != null) {
      try (formation) {
        formation.refuseIfAstray();
      }
      startRoles();
    } else {
      Threads.named("formation").newThread(() -> form(formation)).start();
    }
  }

  /** A damaged node asks all that it knows of to be taken in anew. */
  private List<Address> contacts() throws IOException {
    Optional<Identity> former = directory.former();
    if (former.isEmpty()) {
      return settings.join();
    }
    List<Address> others =
        Stream.concat(
                settings.join().stream(),
                new NodeFiles(directory.path()).formerPeers(former.get()).stream())
            .filter(address -> !address.equals(settings.advertise()))
            .distinct()
            .toList();
    if (others.isEmpty()) {
      throw directory.damaged("no other node has its data");
    }
    LOG.warn(
        "Node {} is damaged, and joins its cluster again as a new node", former.get().nodeId());
    return others;
  }

  private void form(Formation formation) {
    try (formation) {
      while (!closed) {
        Optional<Roster> roster = formation.attempt();
        if (roster.isPresent()) {
          enrol(roster.get());
          return;
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(FORMATION_POLL_MILLIS));
      }
    } catch (IOException | RuntimeException | Error e) {
      fail(e);
    }
  }

  private synchronized void enrol(Roster roster) throws IOException {
    if (!closed) {
      Optional<Identity> former = directory.former();
      if (former.isPresent()) {
        LOG.warn(
            "The damaged files are in {}; delete them once the cluster is healthy",
            directory.setAside(former.get()));
      }
      new NodeFiles(directory.path())
          .create(roster, requireNonNull(roster.nodesByDisk().get(directory.identity().disk())));
      directory.enrol(roster);
      startRoles();
    }
  }

  private void startRoles() throws IOException {
    requireNonNull(http)
        .serve(
            roles.start(settings, directory, services, peers),
            settings.advertise(),
            settings.certs().orElse(null));
    if (proxy != null) {
      proxy.serve(List.of(settings.advertise()), services, guard, Proxy.DEFAULT_TIMEOUT);
    }
  }

  private void fail(Throwable cause) {
    if (cause instanceof DiskException disk && disk.isDamage()) {
      directory.condemn(disk);
    }
    failure.complete(cause);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
