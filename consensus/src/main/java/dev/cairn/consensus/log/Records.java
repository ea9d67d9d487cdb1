package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.disk.Checksums;
import dev.cairn.consensus.disk.DiskException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of all groups, on a tape that is kept within twice their size and three segments. One
 * thread may write while any others read.
 */
final class Records implements Closeable {
  private final Catalog catalog = new Catalog();
  private final Tape tape;
  private final long segmentBytes;

  Records(Path directory, long segmentBytes) throws IOException {
    this.segmentBytes = segmentBytes;
    this.tape = new Tape(directory);
    try {
      tape.replay(this::follow);
    } catch (IOException | DiskException e) {
      tape.close();
      throw e;
    }
  }

  synchronized byte @Nullable [] get(Change.Shelf shelf, long index) throws IOException {
    Places.Place place = catalog.of(shelf).get(index);
    return place == null ? null : Checksums.open(tape.read(place), "the log");
  }

  synchronized long floor(Change.Shelf shelf, long atMost) {
    return catalog.of(shelf).floor(atMost);
  }

  /** Makes changes, durably and all together. */
  void write(List<Change> changes) throws IOException {
    if (tape.end() - tape.newestStart() < fullBytes()) {
      shrink();
    } else if (isOldestWorthEmptying()) {
      emptyOldest();
      tape.reuseOldest(2 * segmentBytes);
    } else {
      tape.addSegment();
    }
    tape.append(changes, tape.start(), this::follow);
  }

  /** Deletes one segment if the tape is too long, and says whether it did. */
  boolean shrink() throws IOException {
    boolean shrinks = isLongerBy(3 * segmentBytes);
    if (shrinks) {
      emptyOldest();
      tape.deleteOldest();
    }
    return shrinks;
  }

  @Override
  public synchronized void close() throws IOException {
    tape.close();
  }

  /** A long tape has larger segments, as each keeps files open. */
  private long fullBytes() {
    return Math.max(segmentBytes, (tape.end() - tape.start()) / 64);
  }

  private boolean isLongerBy(long slackBytes) {
    return tape.start() < tape.newestStart()
        && tape.end() - tape.start() > 2 * catalog.bytes() + slackBytes;
  }

  /** It is if that is needed, or costs little. */
  private boolean isOldestWorthEmptying() {
    long wantedBytes = 0;
    for (Change.Shelf shelf : catalog.shelves()) {
      Places places = catalog.of(shelf);
      wantedBytes +=
          places
              .before(tape.oldestEnd())
              .map(index -> requireNonNull(places.get(index)).size())
              .sum();
    }
    return isLongerBy(segmentBytes)
        || (tape.start() < tape.newestStart() && wantedBytes < segmentBytes / 16);
  }

  /** Writes its records again, as an idle group's would hold it for ever. */
  private void emptyOldest() throws IOException {
    List<Change> again = new ArrayList<>();
    long bytes = 0;
    for (Change.Shelf shelf : List.copyOf(catalog.shelves())) {
      for (long index : catalog.of(shelf).before(tape.oldestEnd()).toArray()) {
        again.add(shelf.put(index, requireNonNull(get(shelf, index))));
        bytes += Catalog.sizeOf(again.getLast());
        if (bytes > segmentBytes / 8) {
          appendAgain(again, tape.start());
          again.clear();
          bytes = 0;
        }
      }
    }
    appendAgain(again, tape.oldestEnd());
  }

  private void appendAgain(List<Change> again, long wantedFrom) throws IOException {
    if (tape.end() - tape.newestStart() >= 2 * fullBytes()) {
      tape.addSegment();
    }
    tape.append(again, wantedFrom, this::follow);
  }

  private synchronized void follow(ByteBuffer changes, long position) {
    catalog.follow(changes, position);
  }
}
