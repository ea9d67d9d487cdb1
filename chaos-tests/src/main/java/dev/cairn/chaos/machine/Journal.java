package dev.cairn.chaos.machine;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.disk.Directories;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * What the preloaded library has noted of a disk, and how a power cut is played from it. Its files
 * are named by inode: {@code .undo} holds what a file's unsynced writes replaced, {@code .names} a
 * directory's entries at its last sync, and {@code .file} is a hard link that outlasts a deletion.
 */
record Journal(Path directory, Path data) {
  /** A change, by what it replaced: the file's size, and the bytes at an offset. */
  private record Undo(long size, long offset, ByteBuffer bytes) {}

  /** Files lose a tail of their unsynced writes, and directories all or none of their changes. */
  void rollBack(RandomGenerator random) throws IOException {
    if (random.nextBoolean()) {
      Path rebuilt = Files.createDirectory(directory.resolve("rebuilt"));
      rebuild(inode(data), rebuilt);
      Directories.delete(data);
      Files.move(rebuilt, data);
    }
    Set<Long> seen = new HashSet<>();
    for (Path file : walk()) {
      Path undo = note(inode(file), "undo");
      if (Files.isRegularFile(file) && Files.exists(undo) && seen.add(inode(file))) {
        revert(file, read(undo), random);
      }
    }
  }

  /** Starts afresh from the files as they are. */
  void reset() throws IOException {
    Directories.delete(directory);
    Files.createDirectory(directory);
    for (Path path : walk()) {
      long inode = inode(path);
      boolean isDirectory = Files.isDirectory(path);
      if (!isDirectory && !Files.exists(note(inode, "file"))) {
        Files.createLink(note(inode, "file"), path);
      }
      if (!path.equals(data)) {
        String line = (isDirectory ? "d " : "f ") + inode + " " + path.getFileName() + "\n";
        Files.writeString(
            note(inode(requireNonNull(path.getParent())), "names"),
            line,
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      }
    }
  }

  private void rebuild(long inode, Path target) throws IOException {
    Path names = note(inode, "names");
    for (String line : Files.exists(names) ? Files.readAllLines(names) : List.<String>of()) {
      String[] fields = line.split(" ", 3);
      if (fields[0].equals("d")) {
        rebuild(Long.parseLong(fields[1]), Files.createDirectory(target.resolve(fields[2])));
      } else {
        Files.createLink(target.resolve(fields[2]), note(Long.parseLong(fields[1]), "file"));
      }
    }
  }

  private static List<Undo> read(Path undo) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(undo)).order(ByteOrder.nativeOrder());
    List<Undo> changes = new ArrayList<>();
    // A last record that is cut short belongs to a write that never began.
    while (in.remaining() >= 3 * Long.BYTES) {
      long size = in.getLong();
      long offset = in.getLong();
      int length = (int) in.getLong();
      if (length > in.remaining()) {
        break;
      }
      changes.add(new Undo(size, offset, in.slice(in.position(), length)));
      in.position(in.position() + length);
    }
    return changes;
  }

  /** Either all the changes are lost, or those from some byte on, which tears a write. */
  private static void revert(Path file, List<Undo> changes, RandomGenerator random)
      throws IOException {
    boolean torn = random.nextBoolean();
    int first = torn ? random.nextInt(changes.size() + 1) : 0;
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      for (int i = changes.size() - 1; i >= first; i--) {
        Undo undo = changes.get(i);
        int kept = torn && i == first ? random.nextInt(undo.bytes.remaining() + 1) : 0;
        long grown = Math.max(0, channel.size() - undo.size);
        // A mapped page is written whole or not at all, and such a record starts at offset -1.
        channel.write(
            undo.bytes.position(undo.offset < 0 ? 0 : kept),
            undo.offset < 0 ? 0 : undo.offset + kept);
        channel.truncate(undo.size + (torn && i == first ? random.nextLong(grown + 1) : 0));
      }
    }
  }

  private List<Path> walk() throws IOException {
    try (Stream<Path> paths = Files.walk(data)) {
      return paths.sorted().toList();
    }
  }

  private Path note(long inode, String kind) {
    return directory.resolve(inode + "." + kind);
  }

  private static long inode(Path path) throws IOException {
    return (Long) Files.getAttribute(path, "unix:ino");
  }
}
