package dev.cairn.pd.formation;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.cairn.pd.plan.Candidate;
import dev.cairn.pd.plan.FirstPlacement;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.cluster.Init;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.Hello;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import dev.cairn.protocol.net.Services;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a node's cluster through its join addresses, or founds one. Thread-safe.
 *
 * <p>A cluster is founded only when every address is up and empty, and all those nodes see the same
 * disks. The one with the lowest disk id writes the roster, and the others take it from any node
 * that has it. A disk that the roster does not list joins under a new id, so a wiped node can never
 * take its old place.
 */
public final class Formation implements AutoCloseable {
  /** Asks any node of a cluster to have an empty one admitted. */
  public static final Method<Candidate, Roster> JOIN = Method.of(13, Candidate.class, Roster.class);

  private static final Logger LOG = LoggerFactory.getLogger(Formation.class);
  private static final long PROBE_MILLIS = 1_000;
  private static final long JOIN_MILLIS = 3_000;

  private final DataDirectory directory;
  private final Candidate self;
  private final List<Link> links;
  private final boolean onLoopback;
  private volatile Set<Long> founders = Set.of();
  private volatile boolean initialised;
  private String lastSaid = "";

  /**
   * A node that was in a cluster until its disk was damaged hears of that one alone, and founds
   * none.
   */
  public Formation(DataDirectory directory, Candidate self, List<Address> join, Network network) {
    Hello hello =
        Hello.fromClient(directory.former().map(was -> was.firstMap().clusterId()).orElse(""));
    this.directory = directory;
    this.self = self;
    this.links = join.stream().map(address -> new Link(network, address, hello)).toList();
    this.onLoopback = self.address().isLoopback() && join.stream().allMatch(Address::isLoopback);
  }

  public void serve(Services services) {
    services.register(
        Standing.METHOD,
        _ ->
            completedFuture(
                new Standing(
                    self, directory.identity().roster(), founders, onLoopback || initialised)));
    services.register(
        Init.METHOD,
        _ -> {
          initialised = true;
          return completedFuture(new Init(directory.identity().roster() != null));
        });
  }

  /** Refuses a directory that was started among the nodes of another cluster. Blocks. */
  public void refuseIfAstray() throws IOException {
    String own = directory.identity().firstMap().clusterId();
    List<String> others =
        probe().values().stream()
            .filter(standing -> standing.self().disk() != self.disk())
            .flatMap(standing -> standing.clusterId().stream())
            .toList();
    if (!others.contains(own) && !others.isEmpty() && 2 * others.size() >= links.size()) {
      throw new IOException(
          "the data directory %s belongs to cluster %s, but the nodes in --join to cluster %s; check both flags"
              .formatted(directory.path(), own, others.get(0)));
    }
  }

  /**
   * One attempt to find an empty node a roster that lists it. Blocks, on one thread at a time.
   *
   * @throws IllegalArgumentException if no attempt can succeed
   */
  public Optional<Roster> attempt() {
    Map<Link, Standing> answers = probe();
    Set<String> clusters =
        answers.values().stream()
            .flatMap(standing -> standing.clusterId().stream())
            .collect(toSet());
    if (clusters.size() > 1) {
      throw new IllegalArgumentException(
          "the nodes in --join belong to different clusters: " + new TreeSet<>(clusters));
    } else if (clusters.isEmpty()) {
      return found(answers);
    }
    founders = Set.of();
    answers.values().removeIf(standing -> standing.roster() == null);
    return answers.values().stream()
        .map(standing -> requireNonNull(standing.roster()))
        .filter(roster -> roster.nodesByDisk().containsKey(self.disk()))
        .findFirst()
        .or(() -> join(answers.keySet()));
  }

  public static String newClusterId() {
    return HexFormat.of().toHexDigits(new SecureRandom().nextLong());
  }

  @Override
  public void close() {
    links.forEach(Link::close);
  }

  private Optional<Roster> found(Map<Link, Standing> answers) {
    if (answers.size() < links.size()) {
      founders = Set.of();
      return waitFor(
          links.stream()
                  .filter(link -> !answers.containsKey(link))
                  .map(link -> link.address().toString())
                  .collect(joining(", "))
              + " to come up");
    }
    Collection<Standing> all = answers.values();
    Set<Long> disks = all.stream().map(standing -> standing.self().disk()).collect(toSet());
    founders = disks;
    if (!disks.contains(self.disk())) {
      return waitFor("the nodes in --join to form a cluster");
    } else if (all.stream()
        .anyMatch(
            standing -> !standing.founders().isEmpty() && !standing.founders().equals(disks))) {
      return waitFor("every node to be given the same --join");
    } else if (!all.stream().allMatch(Standing::consents)) {
      return waitFor("'cairn init' to found the cluster");
    } else if (self.disk() != Collections.min(disks)
        || all.stream().anyMatch(standing -> standing.founders().isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        FirstPlacement.of(newClusterId(), all.stream().map(Standing::self).distinct().toList()));
  }

  private Optional<Roster> join(Set<Link> members) {
    for (Link member : members) {
      Roster roster = member.call(JOIN, self, JOIN_MILLIS).handle((given, _) -> given).join();
      if (roster != null && roster.map().level() > self.level()) {
        throw new IllegalArgumentException(Level.tooHigh(roster.map().level(), self.level()));
      } else if (roster != null) {
        return Optional.of(roster);
      }
    }
    return waitFor("the cluster's placement driver to admit this node");
  }

  /** The standing of each join address that answers, in the order given. */
  private Map<Link, Standing> probe() {
    List<CompletableFuture<Standing>> calls =
        links.stream().map(link -> link.call(Standing.METHOD, Method.NONE, PROBE_MILLIS)).toList();
    Map<Link, Standing> answers = new LinkedHashMap<>();
    for (int i = 0; i < links.size(); i++) {
      Standing standing = calls.get(i).handle((given, _) -> given).join();
      if (standing != null) {
        answers.put(links.get(i), standing);
      }
    }
    return answers;
  }

  private Optional<Roster> waitFor(String what) {
    if (!what.equals(lastSaid)) {
      lastSaid = what;
      LOG.info("Waiting for {}", what);
    }
    return Optional.empty();
  }
}
