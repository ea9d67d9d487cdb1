package dev.cairn.consensus.disk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Durable changes to directories. */
public final class Directories {
  private Directories() {}

  /** Makes a file's content, or a directory's list of names, durable. */
  public static void sync(Path path) throws IOException {
    // Unlike a FileChannel, it is not closed by an interrupt.
    try (var channel = AsynchronousFileChannel.open(path)) {
      channel.force(true);
    }
  }

  /** Creates a directory and those above it, so that they survive a power cut. */
  public static void create(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Path parent = requireNonNull(directory.toAbsolutePath().getParent());
      create(parent);
      Files.createDirectories(directory);
      sync(parent);
    }
  }

  /** Deletes a directory with all that is in it, if it exists. */
  public static void delete(Path directory) throws IOException {
    if (Files.exists(directory)) {
      try (Stream<Path> paths = Files.walk(directory)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
