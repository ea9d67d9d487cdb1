package dev.cairn.pd.formation;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.consensus.disk.Directories;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.disk.DurableFile;
import dev.cairn.pd.plan.Roster;
import dev.cairn.protocol.wire.MessageType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A node's directory, locked for as long as it is open. */
public final class DataDirectory implements AutoCloseable {
  private static final String LOCK = "LOCK";
  private static final String IDENTITY = "IDENTITY";
  private static final String DAMAGED = "DAMAGED";

  /** What an empty directory may hold: a file system's own, or a first start that was cut short. */
  private static final Set<String> HARMLESS = Set.of("lost+found", LOCK, IDENTITY + ".next");

  private final Path path;
  private final FileChannel lock;
  private final DurableFile<Identity> file;
  private volatile Identity identity;

  /** Opens a directory of Cairn's, or makes one of an empty or missing directory. */
  public DataDirectory(Path path) throws IOException {
    this.path = path;
    this.file = new DurableFile<>(path.resolve(IDENTITY), MessageType.of(Identity.class));
    try {
      Directories.create(path);
      refuseIfForeign();
      this.lock =
          FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (FileSystemException e) {
      String reason =
          e instanceof FileAlreadyExistsException
              ? e.getFile() + " is not a directory"
              : e instanceof AccessDeniedException
                  ? "permission denied"
                  : requireNonNullElse(e.getReason(), "it cannot be made");
      throw new IOException(
          "cannot use the data directory "
              + path
              + ": "
              + reason
              + "; choose another with --data-dir",
          e);
    }
    try {
      takeLock();
      refuseIfDamaged();
      this.identity = file.read().orElseGet(this::christen);
      if (identity.format() != Identity.FORMAT) {
        throw new IOException(
            "the data directory %s has format %d, and this version of Cairn reads only format %d"
                .formatted(path, identity.format(), Identity.FORMAT));
      }
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  public Path path() {
    return path;
  }

  public Identity identity() {
    return identity;
  }

  /** Makes the directory a node of the cluster, for good. */
  public void enrol(Roster roster) {
    Identity enrolled = new Identity(Identity.FORMAT, identity.disk(), roster);
    file.write(enrolled);
    identity = enrolled;
  }

  /** Keeps the node out from now on: it would otherwise run until it met the damage again. */
  public void condemn(DiskException damage) {
    try {
      Files.writeString(path.resolve(DAMAGED), damage.getMessage());
      Directories.sync(path);
    } catch (IOException e) {
      damage.addSuppressed(e);
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void refuseIfForeign() throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      List<String> names = entries.map(entry -> String.valueOf(entry.getFileName())).toList();
      if (!names.contains(IDENTITY) && !HARMLESS.containsAll(names)) {
        throw new IOException(
            path + " is neither empty nor a Cairn data directory; choose another with --data-dir");
      }
    }
  }

  private void refuseIfDamaged() throws IOException {
    if (Files.exists(path.resolve(DAMAGED))) {
      throw new IOException(
          "the data directory %s is damaged, as %s says; start the node with an empty one"
              .formatted(path, path.resolve(DAMAGED)));
    }
  }

  private void takeLock() throws IOException {
    boolean taken;
    try {
      taken = lock.tryLock() != null;
    } catch (OverlappingFileLockException inThisProcess) {
      taken = false;
    }
    if (!taken) {
      throw new IOException(
          "the data directory "
              + path
              + " is locked by a running node; stop it, or choose another with --data-dir");
    }
  }

  private Identity christen() {
    Identity fresh = new Identity(Identity.FORMAT, new SecureRandom().nextLong(), null);
    file.write(fresh);
    return fresh;
  }
}
