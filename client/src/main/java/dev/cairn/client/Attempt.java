package dev.cairn.client;

import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.Limits;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Reads or writes that a lane has taken from a queue, to send once.
 *
 * @param extraMillis how much longer than others it may take, for its size or because it waits
 */
record Attempt(Deque<Operation> queue, List<Operation> batch, long extraMillis) {
  static Attempt takeFrom(Deque<Operation> queue) {
    List<Operation> batch = new ArrayList<>(Math.min(queue.size(), Limits.MAX_BATCH));
    boolean writing = queue.element().command instanceof Write;
    int bytes = 0;
    while (!queue.isEmpty()
        && (queue.element().command instanceof Write) == writing
        && batch.size() < Limits.MAX_BATCH
        && bytes < Limits.FULL_BATCH_BYTES) {
      bytes += queue.element().command.sizeBytes();
      batch.add(queue.remove());
    }
    return new Attempt(
        queue, batch, batch.getFirst().request.waitMillis() + Patience.millisToCarry(bytes));
  }

  /** Puts them first in their queue again, in their order. */
  void requeueUnresolved() {
    for (Operation operation : batch.reversed()) {
      if (!operation.resolved) {
        queue.addFirst(operation);
      }
    }
  }
}
