package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.View;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The way to one namespace. Writes through one conduit to one key take effect in order.
 * Thread-safe.
 *
 * @param homing if the client has several units, what chooses among them
 */
record Conduit(Invoker invoker, Lanes lanes, Reads reads, @Nullable Homing homing) {
  /** How gets are served. */
  enum Reads {
    FROM_LEADER,
    OR_FROM_COPIES,
    AMONG_WRITES
  }

  /** One whose operations go to whichever unit is their home. */
  static Conduit homing(Homes homes) {
    Conduit direct = homes.direct;
    return new Conduit(
        direct.invoker, direct.lanes, Reads.FROM_LEADER, new Homing(direct.lanes.dispatch, homes));
  }

  <T> CompletableFuture<T> submit(Request<T> request) {
    request.conduit = this;
    return invoker.submit(request);
  }

  <T> T await(Request<T> request) {
    request.conduit = this;
    return invoker.await(request);
  }

  Conduit with(Reads other) {
    return new Conduit(invoker, lanes, other, homing);
  }

  /** On the I/O thread. */
  void add(Operation operation) {
    if (homing != null) {
      homing.add(operation);
    } else if (reads == Reads.OR_FROM_COPIES) {
      lanes.queueOrCopy(operation);
    } else {
      lanes.queue(operation);
    }
  }

  /** Another way to the namespace, for reads that wait and would hold up all others. */
  Conduit aside() {
    return homing == null ? invoker.open(lanes.namespace) : homing(homing.homes().afresh());
  }

  /** Another way to the client's own unit alone. */
  Conduit toOwnUnit(@Nullable View view) {
    return homing == null ? invoker.open(lanes.namespace, view) : homing.homes().toOwnUnit(view);
  }

  /**
   * The way that all its locks share, so that no renewal queues behind the application's writes.
   */
  Conduit forLocks() {
    return requireNonNull(lanes.forLocks.updateAndGet(open -> open == null ? aside() : open));
  }

  /** The way that all readers of the local copy share. */
  Conduit toLocalCopy() {
    return requireNonNull(
        lanes.toLocalCopy.updateAndGet(open -> open == null ? toOwnUnit(View.LOCAL) : open));
  }

  /** Fails the reads that are under way. */
  void abandon() {
    invoker.onLoop(homing == null ? lanes::abandon : homing::abandon);
  }
}
