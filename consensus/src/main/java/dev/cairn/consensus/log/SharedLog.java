package dev.cairn.consensus.log;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.time.Timings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one log of a node. Every write is synced, and writes that wait at the same time share one
 * sync. Thread-safe.
 */
public final class SharedLog implements AutoCloseable {
  private static final long MAX_SEGMENT_BYTES = 16 << 20;

  /** Beyond this, a sync costs less than the bytes do. */
  private static final int WORTH_SHARING_BYTES = 1 << 20;

  /** Changes that will be synced together. */
  private static final class Batch {
    final List<Change> changes = new ArrayList<>();
    long bytes;
    boolean written;
  }

  /** Work on the files. */
  private interface Writing {
    boolean run() throws IOException;
  }

  private final Timings syncs = new Timings();
  private final Path directory;
  private final Records records;
  private final Consumer<Throwable> onFatal;

  /** Held while writing, and taken before the monitor. */
  private final Object writing = new Object();

  private Batch gathering = new Batch();

  /** After a failed sync nothing is known of the file, so none may succeed. */
  private boolean ended;

  /**
   * Opens the log, or with {@code create} makes an empty one.
   *
   * @param onFatal told of a failed write, which JRaft would in places ignore
   */
  public SharedLog(Path directory, boolean create, Consumer<Throwable> onFatal) {
    this(directory, create, onFatal, Long.MAX_VALUE);
  }

  /** One whose files suit groups that log so much between cuts. */
  public SharedLog(Path directory, boolean create, Consumer<Throwable> onFatal, long logBytes) {
    this.directory = directory;
    this.onFatal = onFatal;
    try {
      if (create) {
        Tape.create(directory);
      }
      this.records = new Records(directory, 2 * Math.min(MAX_SEGMENT_BYTES / 2, logBytes));
    } catch (IOException e) {
      throw new DiskException("cannot open " + directory, e);
    }
  }

  /** How long its writes take, each with its sync. */
  public Timings syncs() {
    return syncs;
  }

  /**
   * One group's entries.
   *
   * @param beforeSync may write other groups' entries, which then share the sync
   */
  public LogStorage entries(int group, Runnable beforeSync) {
    return new GroupLog(this, group, beforeSync);
  }

  /** One group's term and vote. */
  public Votes votes(int group) {
    return new Votes(this, group);
  }

  public @Nullable SnapshotMeta snapshot(int group) {
    byte[] bytes = get(Change.Kind.SNAPSHOT.of(group), 0);
    try {
      return bytes == null ? null : SnapshotMeta.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new DiskException("the snapshot record of group " + group + " is damaged", e);
    }
  }

  public boolean saveSnapshot(int group, SnapshotMeta meta) {
    return write(List.of(Change.Kind.SNAPSHOT.of(group).put(0, meta.toByteArray())));
  }

  byte @Nullable [] get(Change.Shelf shelf, long index) {
    try {
      return records.get(shelf, index);
    } catch (IOException | DiskException e) {
      throw fatal(e);
    }
  }

  /** The highest index on a shelf that is at most {@code atMost}, or -1. */
  long floor(Change.Shelf shelf, long atMost) {
    return records.floor(shelf, atMost);
  }

  /** Frees the space of what has been deleted, which otherwise goes with later writes. */
  void compact() {
    while (attempt(records::shrink)) {
      // One segment at a time, so that writes can come between.

    }
  }

  /** Writes and syncs, and says whether it did. */
  boolean write(List<Change> changes) {
    return write(changes, () -> {});
  }

  boolean write(List<Change> changes, Runnable beforeSync) {
    Batch batch;
    boolean small;
    synchronized (this) {
      batch = gathering;
      for (Change change : changes) {
        batch.changes.add(change);
        batch.bytes += Catalog.sizeOf(change);
      }
      small = batch.bytes < WORTH_SHARING_BYTES;
    }
    if (small) {
      beforeSync.run();
    }
    return attempt(() -> batch.written || sync(batch));
  }

  @Override
  public void close() {
    synchronized (writing) {
      ended = true;
      try {
        records.close();
      } catch (IOException e) {
        throw new DiskException("cannot close " + directory, e);
      }
    }
  }

  private boolean sync(Batch batch) throws IOException {
    synchronized (this) {
      gathering = new Batch();
    }
    long startNanos = System.nanoTime();
    records.write(batch.changes);
    syncs.add(System.nanoTime() - startNanos, 1);
    batch.written = true;
    return true;
  }

  private boolean attempt(Writing work) {
    synchronized (writing) {
      try {
        return !ended && work.run();
      } catch (IOException | RuntimeException e) {
        ended = true;
        var _ = fatal(e);
        return false;
      }
    }
  }

  private DiskException fatal(Exception cause) {
    DiskException failure =
        cause instanceof DiskException damage
            ? damage
            : new DiskException("the storage in " + directory + " failed", cause);
    onFatal.accept(failure);
    return failure;
  }
}
