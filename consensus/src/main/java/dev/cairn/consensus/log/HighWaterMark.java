package dev.cairn.consensus.log;

import dev.cairn.consensus.disk.Directories;
import dev.cairn.consensus.disk.DiskException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;

/**
 * How far the log is known to have been synced. It is raised only after a sync and never synced
 * itself, so it costs nothing and can only be too low: a log that ends before it has lost data, and
 * was not merely torn by a crash. For one thread at a time.
 */
final class HighWaterMark {
  private static final int BYTES = 3 * Long.BYTES;

  /** Random, and part of every checksum, so that no stored value can pass for a frame. */
  final long salt;

  private final MappedByteBuffer file;

  HighWaterMark(Path path) throws IOException {
    try (FileChannel channel =
        FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      if (channel.size() != BYTES) {
        throw new DiskException(path + " is damaged: it has the wrong size");
      }
      file = channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
    }
    salt = file.getLong(Long.BYTES);
    if (file.getLong(2 * Long.BYTES) != ~salt) {
      throw new DiskException(path + " is damaged: it fails its check");
    }
  }

  static void create(Path path) throws IOException {
    long salt = new SecureRandom().nextLong();
    Files.write(path, ByteBuffer.allocate(BYTES).putLong(0).putLong(salt).putLong(~salt).array());
    Directories.sync(path);
  }

  long position() {
    return file.getLong(0);
  }

  void raiseTo(long position) {
    file.putLong(0, position);
  }
}
