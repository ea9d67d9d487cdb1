package dev.cairn.store.storage;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.consensus.disk.DiskException;
import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.FlushOptions;
import org.rocksdb.HyperClockCache;
import org.rocksdb.IndexType;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.Range;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The one RocksDB that holds all of a node's shards. It keeps no log of its own: what a crash loses
 * is applied again from the Raft log. Thread-safe.
 */
public final class Ldb implements AutoCloseable {
  private static final int BULK_READ_BYTES = 256 << 10;
  private static final int TRICKLE_BYTES = 2 << 20;

  /** Native memory goes by the heap, so that one budget sizes both. */
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  private final Cache blocks = new HyperClockCache(HEAP_BYTES / 4, 0, -1, false);
  private final BloomFilter filter = new BloomFilter(10);
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);

  /** Used again and again, as new memory costs more than filling it does. */
  private final WriteBatch batch = new WriteBatch();

  private final Rocks rocks;
  private final Consumer<Throwable> onFatal;
  private final AtomicLong unflushedBytes = new AtomicLong();
  private volatile long flushedNanos = System.nanoTime();

  /** Opens the database, or with {@code create} makes an empty one. */
  public Ldb(Path directory, boolean create, Consumer<Throwable> onFatal) {
    this.onFatal = onFatal;
    this.rocks = new Rocks(directory, options(), create);
  }

  /** The options of the database, and of files made for it. */
  Options options() {
    return Rocks.options()
        .setWriteBufferSize(Math.min(64 << 20, HEAP_BYTES / 16))
        .setMaxWriteBufferNumber(3)
        // Each cut of a shard's log flushes, so files are often small, and it is bytes that should
        // start a compaction. More of them would cost less time and more disk.
        .setLevel0FileNumCompactionTrigger(8)
        .setMaxBytesForLevelBase(192 << 20)
        .setMemtablePrefixBloomSizeRatio(0.02)
        .setMemtableWholeKeyFiltering(true)
        .setMaxBackgroundJobs(Math.max(2, Runtime.getRuntime().availableProcessors() / 2))
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setBytesPerSync(1 << 20)
        .setTableFormatConfig(
            new BlockBasedTableConfig()
                .setBlockCache(blocks)
                .setFilterPolicy(filter)
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash)
                .setCacheIndexAndFilterBlocks(true)
                .setPinL0FilterAndIndexBlocksInCache(true));
  }

  /** What the cache of blocks holds. */
  long cachedBytes() {
    return blocks.getUsage();
  }

  byte @Nullable [] get(Key key) {
    return use(db -> db.get(key.bytes()));
  }

  /** Deletes spans and then writes values, atomically. An empty value is a deletion. */
  void write(List<Span> cleared, Collection<Map.Entry<Key, byte[]>> values) {
    write(cleared, new Gathered(), values);
  }

  void write(List<Span> cleared, Gathered gathered, Collection<Map.Entry<Key, byte[]>> more) {
    run(db -> {
      synchronized (batch) {
        batch.clear();
        for (Span span : cleared) {
          batch.deleteRange(span.from().bytes(), span.before().bytes());
        }
        gathered.forEachSorted((key, value) -> add(key, value));
        for (Map.Entry<Key, byte[]> entry : more) {
          add(entry.getKey().bytes(), entry.getValue());
        }
        db.write(unlogged, batch);
        unflushedBytes.addAndGet(batch.getDataSize());
      }
    });
  }

  /** Makes all that was written durable. */
  public void flush() {
    unflushedBytes.set(0);
    run(db -> {
      try (FlushOptions waiting = new FlushOptions().setAllowWriteStall(true)) {
        db.flush(waiting);
      }
    });
    flushedNanos = System.nanoTime();
  }

  /** A trickle costs little to flush, where cutting a stream into many files costs compactions. */
  public void flushIfSmallOrOlderThan(long millis) {
    if (unflushedBytes.get() < TRICKLE_BYTES
        || NANOSECONDS.toMillis(System.nanoTime() - flushedNanos) >= millis) {
      flush();
    }
  }

  /** Takes over sorted files, atomically and durably. */
  void ingest(List<Path> files) {
    run(db -> {
      try (var moving = new IngestExternalFileOptions().setMoveFiles(true)) {
        db.ingestExternalFile(files.stream().map(Path::toString).toList(), moving);
      }
    });
  }

  /** Frees the space of what was deleted in a span. Blocks. */
  void compact(Span span) {
    try {
      rocks.compact(span.from().bytes(), span.before().bytes());
    } catch (DiskException e) {
      onFatal.accept(e);
    }
  }

  /** About what the spans take in files and in memory, old versions included. */
  long estimateBytes(List<Span> spans) {
    return use(db -> {
      long bytes = 0;
      for (Span span : spans) {
        try (Slice from = new Slice(span.from().bytes());
            Slice before = new Slice(span.before().bytes())) {
          bytes +=
              db.getApproximateSizes(
                      List.of(new Range(from, before)),
                      SizeApproximationFlag.INCLUDE_FILES,
                      SizeApproximationFlag.INCLUDE_MEMTABLES)[0];
        }
      }
      return bytes;
    });
  }

  /** Lends {@code reader} all that is stored now. */
  <T> T look(Function<Ordered, T> reader) {
    try (View stored = view()) {
      return reader.apply(stored);
    }
  }

  /** All that is stored now. */
  View view() {
    return new View(use(RocksDB::getSnapshot));
  }

  @Override
  public void close() {
    rocks.close();
    unlogged.close();
    batch.close();
    filter.close();
    blocks.close();
  }

  private void add(byte[] key, byte[] value) throws RocksDBException {
    if (value.length == 0) {
      batch.delete(key);
    } else {
      batch.put(key, value);
    }
  }

  private void run(Rocks.Action action) {
    use(action.asUse());
  }

  private <T extends @Nullable Object> T use(Rocks.Use<T> use) {
    try {
      return rocks.use(use);
    } catch (DiskException e) {
      onFatal.accept(e);
      throw e;
    }
  }

  /** The database at one moment. It holds old versions on disk until it is closed. */
  public final class View implements Ordered, AutoCloseable {
    private final org.rocksdb.Snapshot snapshot;
    private boolean closed;

    private View(org.rocksdb.Snapshot snapshot) {
      this.snapshot = snapshot;
    }

    @Override
    public <T extends @Nullable Object> T read(Span span, Function<Cursor, T> reader) {
      return read(span, false, reader);
    }

    @Override
    public synchronized byte[] get(Key key) {
      requireOpen();
      return use(db -> {
        try (ReadOptions options = new ReadOptions().setSnapshot(snapshot)) {
          return requireNonNullElse(db.get(options, key.bytes()), Overlay.ABSENT);
        }
      });
    }

    private void requireOpen() {
      if (closed) {
        throw new IllegalStateException("the view is closed");
      }
    }

    /** The same, for long stretches that are not worth a place in the cache. */
    public Ordered inBulk() {
      return new Ordered() {
        @Override
        public <T extends @Nullable Object> T read(Span span, Function<Cursor, T> reader) {
          return View.this.read(span, true, reader);
        }

        @Override
        public byte[] get(Key key) {
          return View.this.get(key);
        }
      };
    }

    private synchronized <T extends @Nullable Object> T read(
        Span span, boolean bulk, Function<Cursor, T> reader) {
      requireOpen();
      return use(db -> {
        try (Slice start = new Slice(span.from().bytes());
            Slice end = new Slice(span.before().bytes());
            ReadOptions options =
                new ReadOptions()
                    .setSnapshot(snapshot)
                    .setIterateLowerBound(start)
                    .setIterateUpperBound(end)
                    .setFillCache(!bulk)
                    .setReadaheadSize(bulk ? BULK_READ_BYTES : 0);
            RocksIterator iterator = db.newIterator(options)) {
          T result = reader.apply(new RocksCursor(iterator));
          iterator.status(); // A failed iterator looks like one at its end.
          return result;
        }
      });
    }

    @Override
    public synchronized void close() {
      if (!closed) {
        closed = true;
        rocks.runIfOpen(db -> db.releaseSnapshot(snapshot));
      }
    }
  }

  /** Stays at its end once it gets there, since a later seek would clear an error. */
  private static final class RocksCursor implements Cursor {
    private final RocksIterator iterator;
    private boolean ended;

    RocksCursor(RocksIterator iterator) {
      this.iterator = iterator;
    }

    @Override
    public @Nullable Key seek(Key from) {
      return ended ? null : move(() -> iterator.seek(from.bytes()));
    }

    @Override
    public @Nullable Key next() {
      return ended ? null : move(iterator::next);
    }

    @Override
    public @Nullable Key last() {
      return ended ? null : move(iterator::seekToLast);
    }

    @Override
    public @Nullable Key previous() {
      return ended ? null : move(iterator::prev);
    }

    @Override
    public byte[] value() {
      return iterator.value();
    }

    private @Nullable Key move(Runnable step) {
      step.run();
      ended = !iterator.isValid();
      return ended ? null : new Key(iterator.key());
    }
  }
}
