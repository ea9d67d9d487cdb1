package dev.cairn.client;

import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.CallException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What all the traffic of one I/O thread shares, and what has something to send. Owned by it. */
final class Dispatch {
  /** Gathers operations until the end of a turn. */
  abstract static class Sender {
    private boolean due;

    abstract void send();
  }

  final Cluster cluster;
  final Copies copies;
  final Zones zones;

  /** Whether {@link #send} is about to be called anyway, with more to send. */
  final BooleanSupplier sendFollows;

  /** How many batches of reads a lane may have under way. With one they are served in order. */
  final int readBatches;

  private final Consumer<Request<?>> deliver;
  private final Queue<Sender> due = new ArrayDeque<>();
  private boolean sendScheduled;

  /** A dispatch that gives {@code deliver} the resolved requests that have no receiver. */
  Dispatch(
      Cluster cluster,
      Copies copies,
      Consumer<Request<?>> deliver,
      BooleanSupplier sendFollows,
      int readBatches) {
    this.readBatches = readBatches;
    this.cluster = cluster;
    this.copies = copies;
    this.zones = new Zones(cluster);
    this.deliver = deliver;
    this.sendFollows = sendFollows;
  }

  /**
   * Whether further readers should wait for a later answer, after values of so many bytes have been
   * handed out. A proxy encodes each reply at once, and looks at its memory only between turns.
   */
  boolean isSated(long handedOutBytes) {
    return copies.keeper == Copies.Keeper.PROXY && handedOutBytes >= 4 * Limits.FULL_BATCH_BYTES;
  }

  void sendLater(Sender sender) {
    if (!sender.due) {
      sender.due = true;
      due.add(sender);
    }
  }

  /** Sees to it that {@link #send} is called, though not before this returns. */
  void sendSoon() {
    if (!sendScheduled && !sendFollows.getAsBoolean()) {
      sendScheduled = true;
      cluster
          .loop()
          .execute(() -> {
            sendScheduled = false;
            send();
          });
    }
  }

  void send() {
    for (Sender sender = due.poll(); sender != null; sender = due.poll()) {
      sender.due = false;
      sender.send();
    }
  }

  void resolve(Operation operation, Result result) {
    if (!operation.resolved && operation.request.resolve(operation.index, result)) {
      finish(operation.request);
    }
    operation.resolved = true;
  }

  void fail(Operation operation, CallException cause) {
    if (!operation.resolved && operation.request.fail(cause, operation.ambiguous)) {
      finish(operation.request);
    }
    operation.resolved = true;
  }

  private void finish(Request<?> request) {
    if (request.receiver != null) {
      request.tellReceiver();
    } else {
      deliver.accept(request);
    }
  }
}
