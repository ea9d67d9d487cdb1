package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;

/**
 * The way to one namespace. Writes through one conduit to one key take effect in order.
 * Thread-safe.
 */
record Conduit(Invoker invoker, Lanes lanes, Reads reads) {
  /** How gets are served. */
  enum Reads {
    FROM_LEADER,
    OR_FROM_COPIES,
    AMONG_WRITES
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
    return new Conduit(invoker, lanes, other);
  }

  /** On the I/O thread. */
  void add(Operation operation) {
    if (reads == Reads.OR_FROM_COPIES) {
      lanes.queueOrCopy(operation);
    } else {
      lanes.queue(operation);
    }
  }

  /** Another way to the namespace, for reads that wait and would hold up all others. */
  Conduit aside() {
    return invoker.open(lanes.namespace);
  }

  /**
   * The way that all its locks share, so that no renewal queues behind the application's writes.
   */
  Conduit forLocks() {
    return requireNonNull(lanes.forLocks.updateAndGet(open -> open == null ? aside() : open));
  }

  /** Fails the reads that are under way. */
  void abandon() {
    invoker.onLoop(lanes::abandon);
  }
}
