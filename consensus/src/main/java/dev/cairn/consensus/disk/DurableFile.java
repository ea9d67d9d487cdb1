package dev.cairn.consensus.disk;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.wire.MalformedException;
import dev.cairn.protocol.wire.MessageType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** A file that holds one checksummed message, and is replaced whole or not at all. */
public record DurableFile<T>(Path path, MessageType<T> type) {
  public Optional<T> read() {
    try {
      return Optional.of(type.decode(Checksums.open(Files.readAllBytes(path), path)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException | MalformedException e) {
      throw new DiskException("cannot read " + path, e);
    }
  }

  public void delete() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new DiskException("cannot delete " + path, e);
    }
  }

  public void write(T message) {
    Path next = path.resolveSibling(path.getFileName() + ".next");
    try {
      Files.write(next, Checksums.seal(type.encode(message)));
      Directories.sync(next);
      Files.move(next, path, StandardCopyOption.ATOMIC_MOVE);
      Directories.sync(requireNonNull(path.toAbsolutePath().getParent()));
    } catch (IOException e) {
      throw new DiskException("cannot write " + path, e);
    }
  }
}
