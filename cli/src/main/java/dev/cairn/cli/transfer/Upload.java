package dev.cairn.cli.transfer;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Writes rows with many under way at once, and knows how far it got. Owned by one thread.
 *
 * <p>A row's deadline runs while it queues. So the window starts small, and grows only while rows
 * are written promptly, which in a namespace with a rate limit they soon are not.
 */
final class Upload {
  private static final int MIN_ROW_BYTES = 1 << 10;
  private static final int MIN_BYTES = 16 << 10;
  private static final int MAX_BYTES = 16 << 20;
  private static final long PROMPT_NANOS = 1_000_000_000;

  private record Sent(
      Supplier<String> place, int sizeBytes, long nanos, CompletableFuture<?> outcome) {}

  private final Namespace<byte[], byte[]> keys;
  private final Queue<Sent> window = new ArrayDeque<>();
  private long windowBytes;
  private long allowedBytes = MIN_BYTES;
  private long written;

  Upload(Namespace<byte[], byte[]> keys) {
    this.keys = keys;
  }

  void add(Row row) {
    int sizeBytes = Math.max(MIN_ROW_BYTES, row.sizeBytes());
    window.add(new Sent(row.place(), sizeBytes, System.nanoTime(), row.write().apply(keys)));
    windowBytes += sizeBytes;
    while (!window.isEmpty() && (isFull() || window.element().outcome().isDone())) {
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
    return windowBytes > allowedBytes;
  }

  private void settleOldest() {
    int growth = windowBytes > allowedBytes / 2 ? 1 : 0;
    Sent oldest = window.remove();
    windowBytes -= oldest.sizeBytes();
    try {
      oldest.outcome().join();
      written++;
      long change = System.nanoTime() - oldest.nanos() < PROMPT_NANOS ? growth : -1;
      allowedBytes =
          Math.max(MIN_BYTES, Math.min(MAX_BYTES, allowedBytes + change * oldest.sizeBytes()));
    } catch (CompletionException e) {
      Failure failure = Failure.from(e);
      if (written == 0 && window.stream().noneMatch(Upload::mayHaveApplied)) {
        throw failure;
      }
      throw failure.partway(
          "wrote the "
              + Text.count(written, "row")
              + " before "
              + oldest.place().get()
              + ", and perhaps some after");
    }
  }

  private static boolean mayHaveApplied(Sent sent) {
    return sent.outcome()
        .handle(
            (outcome, error) -> error == null || Failure.from(error).exit() == Exit.OUTCOME_UNKNOWN)
        .join();
  }
}
