package dev.cairn.client;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The lanes that have something to send. Owned by the I/O thread. */
final class Dispatch {
  final Cluster cluster;
  final Consumer<Request<?>> onResolved;

  /** Whether {@link #send} is about to be called anyway, with more to send. */
  final BooleanSupplier sendFollows;

  /** How many batches of reads a lane may have under way. With one they are served in order. */
  final int readBatches;

  private final Queue<Lane> due = new ArrayDeque<>();

  Dispatch(
      Cluster cluster,
      Consumer<Request<?>> onResolved,
      BooleanSupplier sendFollows,
      int readBatches) {
    this.readBatches = readBatches;
    this.cluster = cluster;
    this.onResolved = onResolved;
    this.sendFollows = sendFollows;
  }

  void sendLater(Lane lane) {
    if (!lane.due) {
      lane.due = true;
      due.add(lane);
    }
  }

  void send() {
    for (Lane lane = due.poll(); lane != null; lane = due.poll()) {
      lane.due = false;
      lane.send();
    }
  }
}
