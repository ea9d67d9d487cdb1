package dev.cairn.chaos.scenario;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.chaos.run.Audit;
import dev.cairn.chaos.testbed.Setup;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Namespace;
import dev.cairn.pd.formation.DataDirectory;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.store.Store;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

class DamageTest {
  @Test
  void aNodeWithDamagedDataOrLogIsRebuiltUnderANewId(@TempDir Path directory) throws Exception {
    try (Testbed bed =
        new Testbed(
            directory,
            new Setup(3, false, List.of("--shards", "1", "--set", "balance=off"), false, null))) {
      Random random = new Random(1);
      Map<String, String> entries =
          IntStream.range(0, 2_000)
              .boxed()
              .collect(toMap(i -> "key" + i, _ -> new BigInteger(800, random).toString(36)));
      bed.client().namespace("default").putAll(entries);
      assertThat(Audit.of(bed, ClusterStatus::healthy)).isEmpty();
      bed.stop(2);
      bed.ruin(2, () -> flipInLargest(bed.cluster().dataDir(2).resolve("store/ldb")));

      bed.heal();
      assertThat(Audit.of(bed, ClusterStatus::healthy)).isEmpty();
      assertThat(bed.log(2)).contains("checksum mismatch", "Node 4 of cluster");
      assertThat(bed.cluster().dataDir(2).resolve("damaged-3/store")).isDirectory();

      bed.ruin(1, () -> flipInLargest(bed.cluster().dataDir(1).resolve("log")));
      bed.heal();
      assertThat(Audit.of(bed, status -> status.healthy() && status.node(5).isPresent())).isEmpty();
      assertThat(bed.log(1)).contains("is damaged: it is shorter than it was");
      bed.kill(List.of(0));
      assertThat(bed.client().namespace("default").getAll(entries.keySet())).hasSameSizeAs(entries);
    }
  }

  @Test
  void aNodeWhoseDataLostWhatItsLogHasDroppedIsKeptOut(@TempDir Path directory) throws Exception {
    try (Testbed bed =
        new Testbed(directory, new Setup(1, false, List.of("--log-size", "16k"), false, null))) {
      Path dataDir = bed.cluster().dataDir(0);
      Namespace<String, String> data = bed.client().namespace("default");
      IntStream.range(0, 50).forEach(i -> data.put("key" + i, "x".repeat(20_000)));
      bed.stop(0);
      RocksDB.loadLibrary();
      try (DataDirectory stopped = new DataDirectory(dataDir)) {
        Store.create(dataDir.resolve("store"), stopped.identity().firstMap().shards());
      }

      bed.start(0);

      assertThat(bed.cluster().onExit(0).join()).isEqualTo(1);
      assertThat(bed.log(0)).contains("older than its log allows", "no other node has its data");
    }
  }

  private static String flipInLargest(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      Path largest = files.max(comparingLong(file -> file.toFile().length())).orElseThrow();
      byte[] bytes = Files.readAllBytes(largest);
      bytes[bytes.length / 2] ^= 1;
      return Files.write(largest, bytes).toString();
    }
  }
}
