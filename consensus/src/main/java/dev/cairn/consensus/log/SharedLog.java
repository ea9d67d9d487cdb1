package dev.cairn.consensus.log;

import static java.util.Objects.requireNonNullElse;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.cairn.consensus.disk.Checksums;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.consensus.disk.Rocks;
import dev.cairn.consensus.time.Timings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The one log of a node. Every write is synced, and RocksDB gathers the writes of concurrent groups
 * into one sync. Keys are group (4 bytes), kind (1), index (8). Thread-safe.
 */
public final class SharedLog implements AutoCloseable {
  /** What a key holds. Keys store the code. */
  enum Kind {
    /** An entry's copy, if it is a configuration, so that a start need not read the whole log. */
    CONFIGURATION('c'),
    ENTRY('e'),
    FIRST_INDEX('f'),
    OWNER('o'),
    SNAPSHOT('s'),
    VOTE('v'),
    WRITES('w');

    private final byte code;

    Kind(char code) {
      this.code = (byte) code;
    }

    byte[] key(int group, long index) {
      return ByteBuffer.allocate(13).putInt(group).put(code).putLong(index).array();
    }

    /** The index in {@code key}, or -1 if it is not of this kind and group. */
    long indexOf(int group, byte[] key) {
      ByteBuffer fields = ByteBuffer.wrap(key);
      return fields.getInt() == group && fields.get() == code ? fields.getLong() : -1;
    }
  }

  /** Fills a batch. */
  interface Changes {
    void addTo(WriteBatch batch) throws RocksDBException;
  }

  /**
   * Every write adds one here, so that a lost file in the middle shows as surely as a lost end. It
   * lies outside every group, as a group can be deleted whole.
   */
  private static final byte[] WRITES = Kind.WRITES.key(-1, 0);

  /** As RocksDB's adding operator wants it. */
  private static final byte[] ONE = {1, 0, 0, 0, 0, 0, 0, 0};

  private final Timings syncs = new Timings();
  private final Rocks rocks;
  private final HighWaterMark mark;
  private final WriteOptions synced = new WriteOptions().setSync(true);
  private final Consumer<Throwable> onFatal;

  /**
   * Opens the log, or with {@code create} makes an empty one.
   *
   * @param onFatal told of a failed write, which JRaft would in places ignore
   */
  public SharedLog(Path directory, boolean create, Consumer<Throwable> onFatal) {
    this.onFatal = onFatal;
    // Syncing a reused file costs half as much as syncing a growing one. Reuse needs point-in-time
    // recovery, which takes any damage for the end of the log: the mark tells the two apart.
    Options options =
        Rocks.options()
            .setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery)
            .setRecycleLogFileNum(2)
            .setMergeOperatorName("uint64add")
            .setWriteBufferSize(Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32))
            .setMaxWriteBufferNumber(4)
            // The later a compaction comes, the more of its entries have been cut off.
            .setLevel0FileNumCompactionTrigger(16)
            .setLevel0SlowdownWritesTrigger(40)
            .setLevel0StopWritesTrigger(60)
            .setCompressionType(CompressionType.NO_COMPRESSION)
            .setTableFormatConfig(
                new BlockBasedTableConfig().setNoBlockCache(true).setBlockSize(32 << 10));
    this.rocks = new Rocks(directory, options, create);
    try {
      this.mark = new HighWaterMark(directory.resolve("SYNCED"), create);
      rocks.run(RocksDB::verifyChecksum); // Now, and not once the replica has voted.
      byte[] counted = requireNonNullElse(rocks.get(WRITES), new byte[Long.BYTES]);
      if (!mark.raiseTo(ByteBuffer.wrap(counted).order(ByteOrder.LITTLE_ENDIAN).getLong())) {
        throw new DiskException(
            "the log in " + directory + " is damaged: it is shorter than it was");
      }
    } catch (DiskException e) {
      rocks.close();
      throw e;
    }
  }

  /** How long its writes take, each with its sync. */
  public Timings syncs() {
    return syncs;
  }

  /** One group's entries. */
  public LogStorage entries(int group) {
    return new GroupLog(this, group);
  }

  /** One group's term and vote. */
  public Votes votes(int group) {
    return new Votes(this, group);
  }

  public @Nullable SnapshotMeta snapshot(int group) {
    byte[] bytes = get(Kind.SNAPSHOT.key(group, 0));
    try {
      return bytes == null ? null : SnapshotMeta.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new DiskException("the snapshot record of group " + group + " is damaged", e);
    }
  }

  public boolean saveSnapshot(int group, SnapshotMeta meta) {
    return put(Kind.SNAPSHOT.key(group, 0), meta.toByteArray());
  }

  byte @Nullable [] get(byte[] key) {
    try {
      byte[] sealed = rocks.get(key);
      return sealed == null ? null : Checksums.open(sealed, "the log");
    } catch (DiskException e) {
      onFatal.accept(e);
      throw e;
    }
  }

  /** The highest index of a kind that is at most {@code atMost}, or -1. */
  long floorIndex(int group, Kind kind, long atMost) {
    return rocks.use(db -> {
      try (RocksIterator keys = db.newIterator()) {
        keys.seekForPrev(kind.key(group, atMost));
        keys.status();
        return keys.isValid() ? kind.indexOf(group, keys.key()) : -1;
      }
    });
  }

  void compact(byte[] from, byte[] before) {
    rocks.compact(from, before);
  }

  boolean put(byte[] key, byte[] value) {
    return write(batch -> batch.put(key, Checksums.seal(value)));
  }

  /** Writes and syncs, and says whether it did. */
  boolean write(Changes changes) {
    try (WriteBatch batch = new WriteBatch()) {
      rocks.run(db -> {
        changes.addTo(batch);
        batch.merge(WRITES, ONE);
        long startNanos = System.nanoTime();
        db.write(synced, batch);
        syncs.add(System.nanoTime() - startNanos, 1);
        mark.countWrite();
      });
      return true;
    } catch (DiskException e) {
      onFatal.accept(e);
      return false;
    }
  }

  @Override
  public void close() {
    rocks.close();
    synced.close();
  }
}
