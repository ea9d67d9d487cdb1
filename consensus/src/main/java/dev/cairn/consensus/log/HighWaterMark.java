package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.disk.Directories;
import dev.cairn.consensus.disk.DiskException;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * How many writes to the log are known to have been synced. It is raised only after a sync and
 * never synced itself, so it costs nothing and can only be too low: a log that holds fewer has lost
 * data, and was not merely torn by a crash. Thread-safe.
 */
final class HighWaterMark {
  private final MappedByteBuffer file;

  HighWaterMark(Path path, boolean create) {
    try {
      if (create) {
        Files.write(path, new byte[Long.BYTES]);
        Directories.sync(path);
        Directories.sync(requireNonNull(path.getParent()));
      }
      try (FileChannel channel =
          FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
        if (channel.size() != Long.BYTES) {
          throw new DiskException(path + " is damaged: it has the wrong size");
        }
        file = channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
      }
    } catch (IOException e) {
      throw new DiskException("cannot open the log's mark", e);
    }
  }

  /** Takes the number of writes that the log was found to hold, unless that is too few. */
  synchronized boolean raiseTo(long writes) {
    if (writes < file.getLong(0)) {
      return false;
    }
    file.putLong(0, writes);
    return true;
  }

  synchronized void countWrite() {
    file.putLong(0, file.getLong(0) + 1);
  }
}
