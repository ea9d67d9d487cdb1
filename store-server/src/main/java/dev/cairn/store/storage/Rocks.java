package dev.cairn.store.storage;

import dev.cairn.consensus.disk.Directories;
import dev.cairn.consensus.disk.DiskException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** A RocksDB that cannot be closed under its users, which would crash the JVM. Thread-safe. */
public final class Rocks implements AutoCloseable {
  /** Work on the open database. */
  interface Use<T extends @Nullable Object> {
    T on(RocksDB db) throws RocksDBException;
  }

  /** Work on the open database that has no result. */
  interface Action {
    void on(RocksDB db) throws RocksDBException;

    default Use<Boolean> asUse() {
      return db -> {
        on(db);
        return true;
      };
    }
  }

  private final ReadWriteLock guard = new ReentrantReadWriteLock();
  private final Path directory;
  private final Options options;
  private final RocksDB db;
  private final CompactRangeOptions compacting = new CompactRangeOptions();

  /**
   * Loads RocksDB's native code from a copy in {@code directory}. Left to itself, it would leave a
   * new copy in the temporary directory after every crash.
   */
  public static void loadLibrary(Path directory) throws IOException {
    NativeLibraryLoader.getInstance().loadLibrary(directory.toAbsolutePath().toString());
    RocksDB.loadLibrary();
  }

  /** The options that have nothing to do with what is stored. */
  static Options options() {
    // By default the blocks of deleted files stay in the cache, so compaction alone would fill it.
    // Java has no setter for this.
    Properties unexposed = new Properties();
    unexposed.setProperty("uncache_aggressiveness", "300");
    try (DBOptions database = new DBOptions();
        ColumnFamilyOptions family =
            ColumnFamilyOptions.getColumnFamilyOptionsFromProps(unexposed)) {
      return new Options(database, family)
          .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
          .setKeepLogFileNum(3)
          .setMaxLogFileSize(8 << 20)
          .setStatsDumpPeriodSec(0)
          .setStatsPersistPeriodSec(0)
          .setMaxManifestFileSize(32 << 20)
          .setMaxBgErrorResumeCount(0)
          .setAllowConcurrentMemtableWrite(false)
          .setEnableWriteThreadAdaptiveYield(false);
    }
  }

  /** Tells damaged data from a read or write that failed. */
  static DiskException failure(String message, Exception cause) {
    return new DiskException(
        message,
        cause,
        cause instanceof RocksDBException rocks
            && rocks.getStatus() != null
            && rocks.getStatus().getCode() == Status.Code.Corruption);
  }

  /** Opens a database and takes over its options. Unless {@code create}, it must exist. */
  Rocks(Path directory, Options options, boolean create) {
    this.directory = directory;
    this.options = options.setCreateIfMissing(create);
    try {
      if (create) {
        Directories.delete(directory);
        Directories.create(directory);
      }
      this.db = RocksDB.open(options, directory.toString());
      compacting.setCanceled(
          false); // Only a flag that exists when a compaction starts can stop it.
    } catch (RocksDBException | IOException e) {
      options.close();
      throw failure("cannot open " + directory, e);
    }
  }

  <T extends @Nullable Object> T use(Use<T> use) {
    guard.readLock().lock();
    try {
      if (!db.isOwningHandle()) {
        throw new IllegalStateException(directory + " is closed");
      }
      return use.on(db);
    } catch (RocksDBException e) {
      throw failure("the storage in " + directory + " failed", e);
    } finally {
      guard.readLock().unlock();
    }
  }

  /** For freeing what closing the database has freed already. */
  void runIfOpen(Action action) {
    guard.readLock().lock();
    try {
      if (db.isOwningHandle()) {
        use(action.asUse());
      }
    } finally {
      guard.readLock().unlock();
    }
  }

  /** Frees the space of what was deleted between two keys. Blocks until done, or until closed. */
  void compact(byte[] from, byte[] before) {
    runIfOpen(open -> {
      try {
        open.compactRange(open.getDefaultColumnFamily(), from, before, compacting);
      } catch (RocksDBException e) {
        if (!compacting.canceled()) {
          throw e;
        }
      }
    });
  }

  @Override
  public synchronized void close() {
    if (compacting.isOwningHandle()) {
      compacting.setCanceled(true);
    }
    guard.writeLock().lock();
    try {
      db.close();
      compacting.close();
      options.close();
    } finally {
      guard.writeLock().unlock();
    }
  }
}
