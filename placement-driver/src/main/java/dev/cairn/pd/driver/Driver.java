package dev.cairn.pd.driver;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.time.Clocks;
import dev.cairn.pd.plan.Rulings;
import dev.cairn.pd.records.Change;
import dev.cairn.pd.records.Records;
import dev.cairn.pd.steer.Pilot;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Directive;
import dev.cairn.protocol.cluster.Outlook;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Services;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers for the placement driver, and steers, while this node leads it. Owned by its thread. */
public final class Driver {
  /** A group starts from a snapshot of term 1. */
  private static final long FOUNDING_TERM = 2;

  /** Logs a change, and gives the records after it. */
  public static final Method<Change, Records> CHANGE = Method.of(71, Change.class, Records.class);

  /** The map with every change acknowledged so far. */
  public static final Method<Method.None, ClusterMap> CURRENT =
      Method.of(72, Method.None.class, ClusterMap.class);

  public static final Method<Directive, Directive.Ruling> DIRECT =
      Method.of(74, Directive.class, Directive.Ruling.class);
  public static final Method<Method.None, Outlook> OUTLOOK =
      Method.of(75, Method.None.class, Outlook.class);

  private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

  /** After a longer gap between rounds, it is this node that was away, and not the others. */
  private static final long MAX_GAP_MILLIS = 2_000;

  private final Seat seat;
  private final Clocks clocks;
  private final ScheduledExecutorService thread;
  private @Nullable Pilot pilot;
  private long lastRoundMillis;

  /** Decisions are made one at a time, each on the map that the one before has left. */
  private CompletableFuture<?> decided = completedFuture(true);

  public Driver(Seat seat, Clocks clocks, ScheduledExecutorService thread) {
    this.seat = seat;
    this.clocks = clocks;
    this.thread = thread;
  }

  public void start(Services services) {
    services.register(CHANGE, change -> leader().replica().propose(change));
    services.register(CURRENT, _ -> current(leader()));
    services.register(
        Heartbeat.METHOD, beat -> CompletableFuture.supplyAsync(() -> hear(beat), thread));
    services.register(
        OUTLOOK,
        _ ->
            CompletableFuture.supplyAsync(
                () -> pilot().outlook(leader().map(), clocks.monotonicMillis()), thread));
    services.register(
        DIRECT,
        directive ->
            completedFuture(directive)
                .thenComposeAsync(given -> inTurn(() -> obey(given)), thread));
    thread.execute(this::round);
  }

  private void round() {
    Optional<Seat.Member> leading = seat.leading();
    if (leading.isEmpty() || clocks.monotonicMillis() - lastRoundMillis > MAX_GAP_MILLIS) {
      pilot = null;
    }
    lastRoundMillis = clocks.monotonicMillis();
    if (leading.isPresent() && decided.isDone()) {
      var _ = inTurn(() -> log(pilot().steer(leader().map(), clocks.monotonicMillis())));
    }
    boolean busy = leading.filter(member -> !member.map().operations().isEmpty()).isPresent();
    var _ = thread.schedule(this::round, Heartbeat.intervalMillis(busy), MILLISECONDS);
  }

  private Heartbeat.Answer hear(Heartbeat beat) {
    ClusterMap map = leader().map();
    pilot().hear(beat.node(), beat.report(), clocks.monotonicMillis());
    if (map.node(beat.node())
        .filter(node -> node.givenUp() || !node.address().equals(beat.address()))
        .isPresent()) {
      var _ = log(List.of(new Change.Relocate(beat.node(), beat.address())));
    }
    return new Heartbeat.Answer(
        beat.mapVersion() < map.version() ? map : null,
        pilot().leaders(),
        pilot().allotment(beat.node(), beat.report().store()));
  }

  private CompletableFuture<Directive.Ruling> obey(Directive directive) {
    try {
      return log(pilot().obey(directive, leader().map(), clocks.monotonicMillis()))
          .thenApply(_ -> new Directive.Ruling(Directive.Ruling.Kind.ACCEPTED, ""));
    } catch (Rulings.Objection objection) {
      return completedFuture(
          objection
              .ruling()
              .orElseThrow(
                  () -> new CallException(Fault.BUSY, requireNonNull(objection.getMessage()))));
    }
  }

  private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> decision) {
    CompletableFuture<T> result = decided.thenComposeAsync(_ -> decision.get(), thread);
    decided =
        result.handle((_, error) -> {
          if (error != null
              && !(error.getCause() instanceof CallException)
              && !thread.isShutdown()) {
            LOG.error("The placement driver could not decide", error);
          }
          return true;
        });
    return result;
  }

  private CompletableFuture<Void> log(List<Change> changes) {
    Seat.Member leader = leader();
    for (Change change : changes) {
      if (change instanceof Change.Assign assign) {
        assign.operations().stream()
            .filter(operation -> !leader.map().operations().contains(operation))
            .forEach(operation ->
                LOG.info(
                    "{} {}: {}",
                    operation.cancelled() ? "Giving up the attempt to" : "Starting to",
                    operation.describe(),
                    operation.reason()));
      }
    }
    return CompletableFuture.allOf(
        changes.stream().map(leader.replica()::propose).toArray(CompletableFuture<?>[]::new));
  }

  private static CompletableFuture<ClusterMap> current(Seat.Member leader) {
    return leader
        .replica()
        .confirmLeadership()
        .thenApply(confirmed ->
            Optional.of(leader.map()).filter(_ -> confirmed).orElseThrow(Driver::notLeading));
  }

  private Pilot pilot() {
    if (pilot == null) {
      lastRoundMillis = clocks.monotonicMillis();
      pilot = new Pilot(lastRoundMillis, leader().replica().ledTerm() > FOUNDING_TERM);
    }
    return pilot;
  }

  private Seat.Member leader() {
    return seat.leading().orElseThrow(Driver::notLeading);
  }

  private static CallException notLeading() {
    return new CallException(Fault.UNAVAILABLE, "the node does not lead the placement driver");
  }
}
