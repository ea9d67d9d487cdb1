package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.consensus.disk.Directories;
import dev.cairn.consensus.disk.DiskException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ObjLongConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A log's bytes: frames, one after the other, in segments. The oldest segment is deleted or written
 * over once its records are not wanted or have been written again. One thread may write while
 * another reads.
 *
 * <p>A frame is a CRC32C (4 bytes), its size (4), the position from which the log was wanted when
 * it was written (8), and changes. Each is synced before the next is written, so only the last can
 * be torn. The checksum also covers the frame's position, so what a reused file still holds is no
 * frame.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array.
final class Tape implements Closeable {
  private static final String MARK = "SYNCED";
  private static final int HEADER_BYTES = 16;

  private final NavigableMap<Long, Segment> segments = new ConcurrentSkipListMap<>();
  private final Path directory;
  private final HighWaterMark mark;
  private long end;

  Tape(Path directory) throws IOException {
    this.directory = directory;
    this.mark = new HighWaterMark(directory.resolve(MARK));
  }

  static void create(Path directory) throws IOException {
    Directories.delete(directory);
    Directories.create(directory);
    HighWaterMark.create(directory.resolve(MARK));
    new Segment(directory, 0).close();
    Directories.sync(directory);
  }

  /**
   * Gives every frame's changes to {@code reader}, with the frame's position. To be called first.
   */
  void replay(ObjLongConsumer<ByteBuffer> reader) throws IOException {
    long wantedFrom = 0;
    for (long start : Segment.startsIn(directory)) {
      require(segments.isEmpty() || start == end);
      Segment segment = new Segment(directory, start);
      segments.put(start, segment);
      end = start;
      for (ByteBuffer frame = frameAt(end, segment); frame != null; frame = frameAt(end, segment)) {
        wantedFrom = frame.getLong(Long.BYTES);
        reader.accept(frame.position(HEADER_BYTES), end);
        end += frame.limit();
      }
    }
    require(!segments.isEmpty() && start() <= wantedFrom && end >= mark.position());
    // The mark may lag after a power cut, but a frame that has a successor was not torn.
    int brokenBytes = sizeAt(end, newest());
    require(brokenBytes == 0 || frameAt(end + brokenBytes, newest()) == null);
    // A process that was killed may have left the last frame, or the last name, unsynced.
    newest().sync();
    Directories.sync(directory);
    mark.raiseTo(end);
  }

  long start() {
    return segments.firstKey();
  }

  long end() {
    return end;
  }

  long newestStart() {
    return segments.lastKey();
  }

  /** Where the oldest segment ends. */
  long oldestEnd() {
    return requireNonNullElse(segments.higherKey(start()), end);
  }

  byte[] read(Places.Place place) throws IOException {
    return requireNonNull(segments.floorEntry(place.position()))
        .getValue()
        .read(place.position(), place.size());
  }

  /** Writes and syncs a frame, and then gives it to {@code reader} as a replay would. */
  void append(List<Change> changes, long wantedFrom, ObjLongConsumer<ByteBuffer> reader)
      throws IOException {
    int size = HEADER_BYTES;
    for (Change change : changes) {
      size += Catalog.sizeOf(change);
    }
    Segment newest = newest();
    ByteBuffer frame =
        ByteBuffer.allocate(newest.padded(end, size))
            .limit(size)
            .putInt(0)
            .putInt(size)
            .putLong(wantedFrom);
    for (Change change : changes) {
      Catalog.encode(change, frame);
    }
    newest.write(end, frame.putInt(0, checksum(end, frame)).array());
    newest.sync();
    reader.accept(frame.position(HEADER_BYTES), end);
    end += size;
    mark.raiseTo(end);
  }

  void addSegment() throws IOException {
    segments.put(end, new Segment(directory, end));
    Directories.sync(directory);
  }

  /** Adds a segment in the oldest one's file, of which so many bytes are kept. */
  void reuseOldest(long maxBytes) throws IOException {
    segments.pollFirstEntry().getValue().bequeath(end);
    addSegment();
    newest().trimTo(maxBytes); // Under its old name, it would look damaged.
  }

  void deleteOldest() throws IOException {
    segments.pollFirstEntry().getValue().delete();
    Directories.sync(directory);
  }

  @Override
  public void close() throws IOException {
    for (Segment segment : segments.values()) {
      segment.close();
    }
  }

  private Segment newest() {
    return segments.lastEntry().getValue();
  }

  private @Nullable ByteBuffer frameAt(long position, Segment segment) throws IOException {
    int size = sizeAt(position, segment);
    ByteBuffer frame = ByteBuffer.wrap(segment.read(position, size));
    return size > 0 && frame.getInt(0) == checksum(position, frame) ? frame : null;
  }

  /** What a frame there claims to take, or 0 if that cannot be. */
  private static int sizeAt(long position, Segment segment) throws IOException {
    long left = segment.limit() - position;
    int size =
        left < HEADER_BYTES
            ? 0
            : ByteBuffer.wrap(segment.read(position, HEADER_BYTES)).getInt(Integer.BYTES);
    return size < HEADER_BYTES || size > left ? 0 : size;
  }

  private int checksum(long position, ByteBuffer frame) {
    CRC32C crc = new CRC32C();
    crc.update(ByteBuffer.allocate(2 * Long.BYTES).putLong(mark.salt).putLong(position).array());
    crc.update(frame.array(), Integer.BYTES, frame.limit() - Integer.BYTES);
    return (int) crc.getValue();
  }

  private void require(boolean whole) {
    if (!whole) {
      throw new DiskException("the log in " + directory + " is damaged: it is shorter than it was");
    }
  }
}
