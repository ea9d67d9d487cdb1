package dev.cairn.cli.node;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.disk.Rocks;
import dev.cairn.pd.formation.DataDirectory;
import dev.cairn.pd.formation.Formation;
import dev.cairn.pd.plan.Candidate;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Server;
import dev.cairn.protocol.net.Services;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One running node: its port, its data directory and its roles. Thread-safe. */
public final class Node implements AutoCloseable {
  private static final long FORMATION_POLL_MILLIS = 100;

  private final NodeSettings settings;
  private final DataDirectory directory;
  private final Services services = new Services();
  private final Network clients = new Network("clients", Math.max(1, cores() / 2));
  private final Network peers = new Network("peers", 1);
  private final Roles roles = new Roles();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private @Nullable Server server;
  private volatile boolean closed;

  private Node(NodeSettings settings, DataDirectory directory) {
    this.settings = settings;
    this.directory = directory;
  }

  /**
   * Starts a node. An empty one goes on to look for its cluster in the background.
   *
   * @throws IOException with one line that says why it cannot run
   */
  public static Node start(NodeSettings settings) throws IOException {
    Node node = null;
    try {
      node = new Node(settings, new DataDirectory(settings.dataDir()));
      node.open();
      return node;
    } catch (IOException | DiskException e) {
      if (node != null) {
        node.fail(e);
        node.close();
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
      if (!failure.isDone()) {
        roles.retire();
      }
    }
  }

  private synchronized void open() throws IOException {
    Candidate self =
        new Candidate(
            directory.identity().disk(),
            settings.advertise(),
            settings.zone(),
            settings.roles(),
            cores(),
            settings.shards());
    Formation formation = new Formation(directory, self, settings.join(), peers);
    formation.serve(services);
    server =
        new Server(
            settings.listen(), services, clients, peers, Runtime.getRuntime().maxMemory() / 16);
    Rocks.loadLibrary(directory.path());
    if (directory.identity().roster() != null) {
      try (formation) {
        formation.refuseIfAstray();
      }
      roles.start(settings, directory, services, peers, this::fail);
    } else {
      new DefaultThreadFactory("formation", true).newThread(() -> form(formation)).start();
    }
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
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  private synchronized void enrol(Roster roster) {
    if (!closed) {
      Roles.create(directory, roster);
      roles.start(settings, directory, services, peers, this::fail);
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
