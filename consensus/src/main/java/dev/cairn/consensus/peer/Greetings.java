package dev.cairn.consensus.peer;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.time.Clocks;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Nodes greet each other every second. A greeting gives the sender's address, which is how a
 * cluster finds itself again on new ones, and its clocks. Thread-safe.
 */
public final class Greetings {
  private record Greeting(
      @Tag(1) int node,
      @Tag(2) Address address,
      @Tag(3) long wallMillis,
      @Tag(4) long clusterMillis) {}

  private static final Logger LOG = LoggerFactory.getLogger(Greetings.class);
  private static final Method<Greeting, Greeting> GREET =
      Method.of(64, Greeting.class, Greeting.class);
  private static final long INTERVAL_MILLIS = 1_000;
  private static final long EAGER_INTERVAL_MILLIS = 100;
  private static final int ROUNDS_PER_WARNING = 300;
  private static final long TIMEOUT_MILLIS = 2_000;

  /** A reading is wrong by at most half its round trip. */
  private static final long MAX_ROUND_TRIP_MILLIS = 1_000;

  private final Peers peers;
  private final Address advertised;
  private final List<Link> seeds;
  private final Clocks clocks;
  private final ClusterClock clock;
  private final Map<Integer, Boolean> answering = new ConcurrentHashMap<>();
  private int unanchoredRounds;

  /** Greetings from {@code advertised}, which go to {@code seeds} too while a node is missing. */
  public Greetings(
      Peers peers, Address advertised, List<Address> seeds, Clocks clocks, ClusterClock clock) {
    this.peers = peers;
    this.advertised = advertised;
    this.seeds =
        seeds.stream()
            .filter(seed -> !seed.equals(advertised))
            .map(seed -> peers.link(seed, 0))
            .toList();
    this.clocks = clocks;
    this.clock = clock;
  }

  public void start(Services services, ScheduledExecutorService timer) {
    services.register(
        GREET,
        greeting -> {
          locate(greeting);
          return completedFuture(greeting());
        });
    timer.execute(() -> greetAll(timer));
  }

  private void greetAll(ScheduledExecutorService timer) {
    clock.adjust();
    if (!clock.isAnchored() && ++unanchoredRounds % ROUNDS_PER_WARNING == 0) {
      LOG.warn("Serving nothing until another node is in reach whose clock agrees with this one");
    }
    Set<Integer> nodes = peers.addresses().keySet();
    answering.keySet().retainAll(nodes);
    for (int node : nodes) {
      if (node != peers.self()) {
        var _ =
            greet(mine -> peers.call(node, GREET, mine, TIMEOUT_MILLIS))
                .whenComplete((_, error) -> report(node, error));
      }
    }
    if (!clock.isAnchored() || answering.containsValue(false)) {
      for (Link seed : seeds) {
        var _ = greet(mine -> seed.call(GREET, mine, TIMEOUT_MILLIS));
      }
    }
    var _ =
        timer.schedule(
            () -> greetAll(timer),
            clock.isAnchored() ? INTERVAL_MILLIS : EAGER_INTERVAL_MILLIS,
            MILLISECONDS);
  }

  private CompletableFuture<Void> greet(Function<Greeting, CompletableFuture<Greeting>> send) {
    long sentMillis = clocks.monotonicMillis();
    return send.apply(greeting())
        .thenAccept(theirs -> {
          locate(theirs);
          long roundTripMillis = clocks.monotonicMillis() - sentMillis;
          if (theirs.node != peers.self() && roundTripMillis <= MAX_ROUND_TRIP_MILLIS) {
            clock.hear(
                theirs.node,
                theirs.wallMillis,
                theirs.clusterMillis,
                sentMillis + roundTripMillis / 2);
          }
        });
  }

  private Greeting greeting() {
    return new Greeting(
        peers.self(), advertised, clocks.wallMillis(), clock.isAnchored() ? clock.nowMillis() : 0);
  }

  private void locate(Greeting greeting) {
    if (greeting.node != peers.self()) {
      peers.locate(greeting.node, greeting.address);
    }
  }

  private void report(int node, @Nullable Throwable error) {
    Boolean before = answering.put(node, error == null);
    if (error != null && !Boolean.FALSE.equals(before)) {
      LOG.atLevel(before == null ? Level.INFO : Level.WARN)
          .log("Node {} is out of reach ({})", node, CallException.from(error).getMessage());
    } else if (error == null && Boolean.FALSE.equals(before)) {
      LOG.info("Node {} is in reach", node);
    }
  }
}
