package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;

/**
 * The way to one namespace. Writes through one conduit to one key take effect in order.
 * Thread-safe.
 */
record Conduit(Invoker invoker, Lanes lanes, boolean pipelined) {
  <T> CompletableFuture<T> submit(Request<T> request) {
    request.conduit = this;
    return invoker.submit(request);
  }

  <T> T await(Request<T> request) {
    request.conduit = this;
    return invoker.await(request);
  }

  /** The same way, on which reads queue with the writes. */
  Conduit pipeline() {
    return new Conduit(invoker, lanes, true);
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
