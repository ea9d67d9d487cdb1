package dev.cairn.client;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.function.Function.identity;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes each operation of a client with several units to its slot's home, and on to the next home
 * if that refuses it. Owned by the I/O thread.
 *
 * <p>A refusal is a result, which the retry table remembers like any other. So a write leaves a
 * unit only once that can never apply it. The operations of one slot go to one unit at a time, in
 * order.
 */
final class Homing {
  private static final long ROUND_MILLIS = 10;

  /** The operations of one slot: some under way to one unit, and the rest behind them. */
  private static final class Line {
    final Set<Trip> out = new HashSet<>(4);
    final Queue<Operation> waiting =
        new PriorityQueue<>(1, comparingLong(operation -> operation.number));
    @Nullable Conduit way;
  }

  /** One operation's stay with one unit. */
  private final class Trip implements Gateway.Receiver {
    final Operation whole;
    final Operation part;
    final Line line;
    final Conduit way;

    Trip(Operation whole, Line line, Conduit way) {
      Request<Result> request = Request.of(whole.command, identity());
      request.deadlineNanos = whole.request.deadlineNanos;
      request.conduit = way.with(requireNonNull(whole.request.conduit).reads());
      request.receiver = this;
      this.whole = whole;
      this.part = new Operation(request, 0, ++lastNumber);
      this.line = line;
      this.way = way;
    }

    @Override
    public void accept(Result result) {
      if (result instanceof Result.Refused refused
          && refused.refusal() == Refusal.NOT_HOME
          && !homes.isOutOfReach(whole.slot)) {
        line.waiting.add(whole);
        if (line.waiting.size() == 1) {
          line.out.forEach(Trip::withdraw);
        }
        unsettled = true;
      } else {
        failOvertaken();
        whole.request.sharesValues |= part.request.sharesValues;
        dispatch.resolve(whole, result);
      }
      end();
    }

    @Override
    public void fail(CairnException failure) {
      whole.ambiguous = part.ambiguous;
      failOvertaken();
      dispatch.fail(whole, requireNonNull(part.request.failure));
      end();
    }

    void withdraw() {
      if (!part.withdrawn) {
        part.withdrawn = true;
        way.lanes().withdrawn++;
      }
    }

    /**
     * It takes a lost reply in the middle of a switch for one to be overtaken, and then it must
     * never apply.
     */
    private void failOvertaken() {
      if (!line.waiting.isEmpty() && whole.isOrdered()) {
        failWaiting(
            line, earlier -> earlier.isOrdered() && earlier.number < whole.number, SWITCHING);
      }
    }

    private void end() {
      way.lanes().withdrawn -= part.withdrawn ? 1 : 0;
      line.out.remove(this);
      if (line.out.isEmpty() && line.waiting.isEmpty()) {
        lines.remove(whole.slot, line);
      }
    }
  }

  private static final String SWITCHING = "the key's home is being switched, or is out of reach";

  private final Map<Integer, Line> lines = new HashMap<>();
  private final Dispatch dispatch;
  private final Homes homes;
  private long lastNumber;
  private boolean roundScheduled;

  /** Whether an operation may be waiting, or on its way to a unit that is no longer its home. */
  private boolean unsettled;

  Homing(Dispatch dispatch, Homes homes) {
    this.dispatch = dispatch;
    this.homes = homes;
  }

  Homes homes() {
    return homes;
  }

  void add(Operation operation) {
    if (!roundScheduled) {
      homes.follow();
      scheduleRound();
    }
    Line line = lines.computeIfAbsent(operation.slot, _ -> new Line());
    Conduit way = homes.wayTo(operation.slot);
    if (way != null && line.waiting.isEmpty() && (line.out.isEmpty() || way.equals(line.way))) {
      start(operation, line, way);
    } else {
      line.waiting.add(operation);
      unsettled = true;
    }
  }

  /** Fails the reads that are under way. */
  void abandon() {
    for (Line line : List.copyOf(lines.values())) {
      failWaiting(line, _ -> true, Lane.GIVEN_UP);
      Optional.ofNullable(line.way).ifPresent(way -> way.lanes().abandon());
    }
  }

  private void start(Operation operation, Line line, Conduit way) {
    Trip trip = new Trip(operation, line, way);
    line.way = way;
    line.out.add(trip);
    requireNonNull(trip.part.request.conduit).add(trip.part);
    way.lanes().dispatch.sendSoon();
  }

  private void scheduleRound() {
    roundScheduled = true;
    var _ = dispatch.cluster.loop().schedule(this::round, ROUND_MILLIS, MILLISECONDS);
  }

  private void round() {
    boolean moved = homes.follow();
    if (moved || unsettled) {
      unsettled = false;
      lines.forEach(this::settle);
      lines.values().removeIf(line -> line.out.isEmpty() && line.waiting.isEmpty());
    }
    if (unsettled) {
      homes.askForNews();
    }
    roundScheduled = false;
    if (!lines.isEmpty()) {
      scheduleRound();
    }
  }

  private void settle(int slot, Line line) {
    long nowNanos = System.nanoTime();
    failWaiting(line, operation -> nowNanos - operation.request.deadlineNanos >= 0, SWITCHING);
    Conduit way = homes.wayTo(slot);
    unsettled |= !line.waiting.isEmpty();
    if (line.out.isEmpty()) {
      while (way != null && !line.waiting.isEmpty()) {
        start(line.waiting.remove(), line, way);
      }
    } else if (!Objects.equals(way, line.way)) {
      boolean forced = homes.wasForced(slot);
      for (Trip trip : line.out) {
        trip.withdraw();
        trip.part.forsaken = forced;
      }
    }
  }

  private void failWaiting(Line line, Predicate<Operation> which, String reason) {
    List<Operation> failed = line.waiting.stream().filter(which).toList();
    line.waiting.removeIf(which);
    failed.forEach(
        operation -> dispatch.fail(operation, new CallException(Fault.UNAVAILABLE, reason)));
  }
}
