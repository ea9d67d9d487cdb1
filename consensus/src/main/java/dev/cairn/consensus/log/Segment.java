package dev.cairn.consensus.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One file of the log, named by the position at which it starts. It uses no {@code FileChannel},
 * which any thread's interrupt would close for all. One thread may write while another reads.
 */
final class Segment implements Closeable {
  private static final String SUFFIX = ".log";

  /** Syncing a file that has not grown costs half as much, so small writes grow it in strides. */
  private static final int STRIDE_BYTES = 128 << 10;

  /** Writing part of a block that is not in memory would read it first. */
  private static final int BLOCK_BYTES = 4 << 10;

  final long start;
  private final Path path;
  private final RandomAccessFile reader;
  private final RandomAccessFile writer;
  private final AsynchronousFileChannel syncer;
  private long length;

  Segment(Path directory, long start) throws IOException {
    this.start = start;
    this.path = directory.resolve(name(start));
    this.writer = new RandomAccessFile(path.toFile(), "rw");
    this.reader = new RandomAccessFile(path.toFile(), "r");
    this.syncer = AsynchronousFileChannel.open(path, StandardOpenOption.WRITE);
    this.length = writer.length();
  }

  /** Where each of a directory's segments starts, in order. */
  static List<Long> startsIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.matches("0\\d{18}\\" + SUFFIX))
          .map(name -> Long.parseLong(name.replace(SUFFIX, "")))
          .sorted()
          .toList();
    }
  }

  /** The position at which its file ends, whatever it holds. */
  long limit() {
    return start + length;
  }

  byte[] read(long position, int size) throws IOException {
    byte[] bytes = new byte[size];
    reader.seek(position - start);
    reader.readFully(bytes);
    return bytes;
  }

  /** How much to write at a position for so many bytes, the rest being zeros. */
  int padded(long position, int size) {
    boolean strides = position + size > limit() && size < STRIDE_BYTES / 4;
    return size
        + (strides ? STRIDE_BYTES : 0)
        + Math.floorMod(start - position - size, BLOCK_BYTES);
  }

  void write(long position, byte[] bytes) throws IOException {
    writer.seek(position - start);
    writer.write(bytes);
    length = Math.max(length, position - start + bytes.length);
  }

  void sync() throws IOException {
    syncer.force(false);
  }

  /** Lets its file be written over as the segment that starts elsewhere. */
  void bequeath(long newStart) throws IOException {
    close();
    Files.move(path, path.resolveSibling(name(newStart)), StandardCopyOption.ATOMIC_MOVE);
  }

  void trimTo(long maxBytes) throws IOException {
    length = Math.min(length, maxBytes);
    writer.setLength(length);
  }

  void delete() throws IOException {
    close();
    Files.delete(path);
  }

  @Override
  public void close() throws IOException {
    try (reader;
        writer) {
      syncer.close();
    }
  }

  private static String name(long start) {
    return String.format(Locale.ROOT, "%019d%s", start, SUFFIX);
  }
}
