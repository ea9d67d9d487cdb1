package dev.cairn.cli.transfer;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.AsyncNamespace;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Writes rows with many under way at once, and knows how far it got. Owned by one thread.
 *
 * <p>The window is smaller than the client's own, since a row's deadline runs while it queues.
 */
final class Upload {
  private static final int MAX_ROWS = 16_384;
  private static final int MAX_BYTES = 16 << 20;

  private record Sent(long line, int sizeBytes, CompletableFuture<Long> version) {}

  private final AsyncNamespace<byte[], byte[]> keys;
  private final Queue<Sent> window = new ArrayDeque<>();
  private long windowBytes;
  private long written;

  Upload(AsyncNamespace<byte[], byte[]> keys) {
    this.keys = keys;
  }

  void add(Row row) {
    window.add(new Sent(row.line(), row.sizeBytes(), keys.put(row.key(), row.value(), row.ttl())));
    windowBytes += row.sizeBytes();
    while (!window.isEmpty() && (isFull() || window.element().version().isDone())) {
      settleOldest();
    }
  }

  /** Waits for every row, and returns their number. */
  long finish() {
    while (!window.isEmpty()) {
      settleOldest();
    }
    return written;
  }

  private boolean isFull() {
    return window.size() > MAX_ROWS || windowBytes > MAX_BYTES;
  }

  private void settleOldest() {
    Sent oldest = window.remove();
    windowBytes -= oldest.sizeBytes();
    try {
      oldest.version().join();
      written++;
    } catch (CompletionException e) {
      Failure failure = Failure.from(e);
      if (written == 0 && window.stream().noneMatch(Upload::mayHaveApplied)) {
        throw failure;
      }
      throw failure.partway(
          "wrote the "
              + Text.count(written, "key")
              + " before line "
              + oldest.line()
              + ", and perhaps some after");
    }
  }

  private static boolean mayHaveApplied(Sent sent) {
    return sent.version()
        .handle(
            (version, error) -> error == null || Failure.from(error).exit() == Exit.OUTCOME_UNKNOWN)
        .join();
  }
}
