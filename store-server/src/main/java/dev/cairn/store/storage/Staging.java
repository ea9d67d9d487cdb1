package dev.cairn.store.storage;

import static java.util.Objects.requireNonNull;

import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.disk.Directories;
import dev.cairn.consensus.disk.DiskException;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.EnvOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/**
 * Where snapshots wait, as sorted files, and how one replaces a shard.
 *
 * <p>The files are first given the shard's own directory. One durable write then deletes the shard
 * and leaves a marker in place of its state. Ingesting the files is atomic and brings the new state
 * with it. So after a crash a shard is either whole, or marked and with its files complete.
 */
public final class Staging {
  /** No encoded state begins with a zero. */
  private static final byte[] INSTALLING = {0};

  private static final long MAX_FILE_BYTES = 64 << 20;

  private final Map<Integer, Long> arrived = new ConcurrentHashMap<>();
  private final Path root;
  private final Ldb ldb;

  public Staging(Path root, Ldb ldb) {
    this.root = root;
    this.ldb = ldb;
  }

  /** Finishes the installs that a crash cut short, and gives the state of every stored shard. */
  public List<ShardState> recover() {
    List<ShardState> states = ldb.look(Layout::shards).stream().map(this::finish).toList();
    try {
      Directories.delete(root);
      Directories.create(root);
    } catch (IOException e) {
      throw failed(e);
    }
    return states;
  }

  /** A place for one snapshot of the shard. */
  public StateMachine.Sink receive(ShardData data) {
    try {
      return new Incoming(data, Files.createTempDirectory(root, "incoming"));
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** The size of the files of a snapshot that is arriving. */
  public long arrivedBytes(int shard) {
    return arrived.getOrDefault(shard, 0L);
  }

  private Path directoryOf(int shard) {
    return root.resolve("shard-" + shard);
  }

  private ShardState finish(int shard) {
    Key state = Layout.state(shard);
    if (Arrays.equals(ldb.get(state), INSTALLING)) {
      try (Stream<Path> files = Files.list(directoryOf(shard))) {
        ldb.ingest(files.sorted().toList());
        Directories.delete(directoryOf(shard));
      } catch (IOException e) {
        throw failed(e);
      }
    }
    return ShardState.TYPE.decode(requireNonNull(ldb.get(state)));
  }

  private DiskException failed(Exception cause) {
    return Rocks.failure("cannot keep a snapshot in " + root, cause);
  }

  private final class Incoming implements StateMachine.Sink {
    private final ShardData data;
    private final Path directory;
    private final Options options = ldb.options();
    private final EnvOptions environment = new EnvOptions();
    private @Nullable SstFileWriter file;
    private int files;
    private long endedBytes;

    Incoming(ShardData data, Path directory) {
      this.data = data;
      this.directory = directory;
    }

    @Override
    public synchronized void write(byte[] encoded) {
      Contents.Piece piece = Contents.Piece.TYPE.decode(encoded);
      StateMachine.refuseIfOlder(piece.shard().members(), data.state().info().members());
      try {
        if (file == null) {
          file = new SstFileWriter(environment, options);
          file.open(directory.resolve(files++ + ".sst").toString());
        }
        piece.writeTo(file);
        arrived.put(piece.shard().id(), endedBytes + file.fileSize());
        if (file.fileSize() >= MAX_FILE_BYTES) {
          endedBytes += file.fileSize();
          endFile();
        }
      } catch (RocksDBException e) {
        throw failed(e);
      }
    }

    @Override
    public synchronized void install() {
      ShardInfo shard = data.state().info();
      try {
        endFile();
        Directories.sync(directory);
        Files.move(directory, directoryOf(shard.id()), StandardCopyOption.ATOMIC_MOVE);
        Directories.sync(root);
      } catch (RocksDBException | IOException e) {
        throw failed(e);
      }
      data.replace(() -> {
        ldb.write(
            ldb.look(stored -> Layout.spans(shard, stored)),
            List.of(Map.entry(Layout.state(shard.id()), INSTALLING)));
        ldb.flush();
        return finish(shard.id());
      });
    }

    @Override
    public synchronized void close() {
      if (file != null) {
        file.close();
      }
      arrived.remove(data.state().info().id());
      options.close();
      environment.close();
      try {
        Directories.delete(directory);
      } catch (IOException e) {
        throw failed(e);
      }
    }

    private void endFile() throws RocksDBException {
      if (file != null) {
        file.finish();
        file.close();
        file = null;
      }
    }
  }
}
