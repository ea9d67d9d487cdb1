package dev.cairn.cli.transfer;

import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.key.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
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

  /** What an element counts for, as it takes a shard longer than its size would say. */
  private static final int ELEMENT_BYTES = 256;

  private static final int MIN_BYTES = 16 << 10;
  private static final int MAX_BYTES = 16 << 20;
  private static final long PROMPT_NANOS = 1_000_000_000;

  private record Sent(
      Supplier<String> place, int rows, int sizeBytes, long nanos, CompletableFuture<?> outcome) {}

  private final Namespace<byte[], byte[]> keys;
  private final Queue<Sent> window = new ArrayDeque<>();
  private List<Row.Element> run = new ArrayList<>();
  private long runBytes;
  private long windowBytes;
  private long allowedBytes = MIN_BYTES;
  private long written;

  Upload(Namespace<byte[], byte[]> keys) {
    this.keys = keys;
  }

  void add(Row row) {
    if (!(row instanceof Row.Element element)) {
      endRun();
      send((Row.Write) row);
      return;
    }
    if (runBytes >= MIN_BYTES || (!run.isEmpty() && !element.goesWith(run.get(0)))) {
      endRun();
    }
    run.add(element);
    runBytes += element.value().length + Limits.WORD_BYTES;
  }

  private void endRun() {
    if (!run.isEmpty()) {
      Row.Write write = Row.Element.together(run);
      run = new ArrayList<>();
      runBytes = 0;
      send(write);
    }
  }

  private void send(Row.Write row) {
    int sizeBytes = Math.max(MIN_ROW_BYTES + ELEMENT_BYTES * row.rows(), row.sizeBytes());
    window.add(
        new Sent(row.place(), row.rows(), sizeBytes, System.nanoTime(), row.start().apply(keys)));
    windowBytes += sizeBytes;
    while (!window.isEmpty() && (isFull() || window.element().outcome().isDone())) {
      settleOldest();
    }
  }

  /** Waits for every row, and returns their number. */
  long finish() {
    endRun();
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
      written += oldest.rows();
      long change = System.nanoTime() - oldest.nanos() < PROMPT_NANOS ? growth : -1;
      allowedBytes =
          Math.max(MIN_BYTES, Math.min(MAX_BYTES, allowedBytes + change * oldest.sizeBytes()));
    } catch (CompletionException e) {
      Failure failure = Failure.from(e);
      if (written == 0 && window.stream().map(Sent::outcome).noneMatch(Row::mayHaveApplied)) {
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
}
