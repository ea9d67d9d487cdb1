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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's directory, locked for as long as it is open. */
public final class DataDirectory implements AutoCloseable {
  private static final String LOCK = "LOCK";
  private static final String IDENTITY = "IDENTITY";
  private static final String DAMAGED = "DAMAGED";
  private static final String RECOVERING = "RECOVERING";
  private static final String SET_ASIDE = "damaged-";

  /** What an empty directory may hold: a file system's own, or a first start that was cut short. */
  private static final Set<String> HARMLESS = Set.of("lost+found", LOCK, IDENTITY + ".next");

  private final Path path;
  private final FileChannel lock;
  private final DurableFile<Identity> file;
  private volatile Identity identity;
  private volatile @Nullable Identity former;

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
      this.identity = file.read().orElseGet(this::christen);
      if (identity.format() != Identity.FORMAT) {
        throw new IOException(
            "the data directory %s has format %d, and this version of Cairn reads only format %d"
                .formatted(path, identity.format(), Identity.FORMAT));
      }
      if (isCondemned() && identity.roster() != null) {
        // Derived, so that a node which crashes while it is admitted is not admitted twice.
        former = identity;
        identity = new Identity(Identity.FORMAT, identity.disk() + 1, null);
      }
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  public static boolean existsAt(Path path) {
    return Files.exists(path.resolve(IDENTITY));
  }

  public Path path() {
    return path;
  }

  public Identity identity() {
    return identity;
  }

  /**
   * The node that this was, if it has been found damaged. It is then an empty one under a new disk
   * id.
   */
  public Optional<Identity> former() {
    return Optional.ofNullable(former);
  }

  /**
   * Moves a damaged node's files out of the way, and says where. They may be a shard's last copy.
   */
  public Path setAside(Identity damaged) throws IOException {
    Path aside = path.resolve(SET_ASIDE + damaged.nodeId());
    Directories.create(aside);
    for (String name : names()) {
      if (!HARMLESS.contains(name)
          && !Set.of(IDENTITY, DAMAGED).contains(name)
          && !name.startsWith(SET_ASIDE)
          && !Files.exists(aside.resolve(name))) {
        Files.move(path.resolve(name), aside.resolve(name));
      }
    }
    Directories.sync(aside);
    Directories.sync(path);
    return aside;
  }

  /**
   * Keeps the node from starting until {@link #enrol}, as what is about to be done is not atomic.
   */
  public void beginRecovery() throws IOException {
    mark(RECOVERING, "");
  }

  public boolean isCondemned() {
    return Files.exists(path.resolve(DAMAGED));
  }

  public boolean isRecovering() {
    return Files.exists(path.resolve(RECOVERING));
  }

  /** Makes the directory a node of the cluster, for good. */
  public void enrol(Roster roster) throws IOException {
    Identity enrolled = new Identity(Identity.FORMAT, identity.disk(), roster);
    file.write(enrolled);
    identity = enrolled;
    former = null;
    Files.deleteIfExists(path.resolve(DAMAGED));
    Files.deleteIfExists(path.resolve(RECOVERING));
    Directories.sync(path);
  }

  /**
   * Keeps the node from running as itself: it would otherwise do so until it met the damage again.
   */
  public void condemn(DiskException damage) {
    try {
      mark(DAMAGED, String.valueOf(damage.getMessage()));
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
    List<String> names = names();
    if (!names.contains(IDENTITY) && !HARMLESS.containsAll(names)) {
      throw new IOException(
          path + " is neither empty nor a Cairn data directory; choose another with --data-dir");
    }
  }

  private List<String> names() throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      return entries.map(entry -> String.valueOf(entry.getFileName())).toList();
    }
  }

  private void mark(String name, String text) throws IOException {
    Files.writeString(path.resolve(name), text);
    Directories.sync(path);
  }

  /** Words for a damaged node that nothing can be done for here. */
  public IOException damaged(String consequence) {
    return new IOException(
        "the data directory %s is damaged, as %s says, and %s"
            .formatted(path, path.resolve(DAMAGED), consequence));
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
