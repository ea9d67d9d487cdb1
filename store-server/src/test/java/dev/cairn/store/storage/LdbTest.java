package dev.cairn.store.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Span;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

class LdbTest {
  @Test
  void theBlocksOfReplacedFilesLeaveTheCache(@TempDir Path directory) {
    RocksDB.loadLibrary();
    List<Map.Entry<Key, byte[]>> values =
        IntStream.range(0, 20_000).mapToObj(i -> Map.entry(key(i), new byte[100])).toList();
    List<Long> cached = new ArrayList<>();
    try (Ldb ldb = new Ldb(directory, true, _ -> {})) {
      for (int round = 0; round < 8; round++) {
        ldb.write(List.of(), values);
        ldb.compact(new Span(key(0), key(values.size())));
        values.forEach(value -> ldb.get(value.getKey()));
        cached.add(ldb.cachedBytes());
      }
    }
    assertThat(cached.getLast()).isPositive().isLessThan(3 * cached.getFirst());
  }

  @Test
  void aLargeFlushIsSkippedSoonAfterAnother(@TempDir Path directory) {
    RocksDB.loadLibrary();
    try (Ldb ldb = new Ldb(directory, true, _ -> {})) {
      ldb.write(List.of(), List.of(Map.entry(key(1), new byte[2 << 20])));

      ldb.flushIfSmallOrOlderThan(60_000);
      assertThat(directory).isDirectoryNotContaining("glob:**.sst");

      ldb.flushIfSmallOrOlderThan(0);
      assertThat(directory).isDirectoryContaining("glob:**.sst");
    }
  }

  @Test
  void aSmallFlushIsNotSkipped(@TempDir Path directory) {
    RocksDB.loadLibrary();
    try (Ldb ldb = new Ldb(directory, true, _ -> {})) {
      ldb.write(List.of(), List.of(Map.entry(key(1), new byte[2 << 20])));
      ldb.flush();
      ldb.write(List.of(), List.of(Map.entry(key(2), new byte[1])));

      ldb.flushIfSmallOrOlderThan(60_000);
      assertThat(directory.toFile().list()).filteredOn(name -> name.endsWith(".sst")).hasSize(2);
    }
  }

  private static Key key(int number) {
    return new Key(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
  }
}
