package dev.cairn.cli.backup;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Backup;
import dev.cairn.client.Cairn;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.client.Restore;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.unit.Spot;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Parcels;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From one node of three shards into another of two. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BackupTest {
  private LocalCluster source;
  private LocalCluster target;
  private Shell from;
  private Shell to;
  private Path files;
  private long lastVersion;

  @BeforeAll
  void backUp(@TempDir Path directory) {
    source = TestNodes.describe(directory.resolve("source"), 1, 3);
    target = TestNodes.describe(directory.resolve("target"), 1, 2);
    List.of(source, target).forEach(LocalCluster::startAll);
    List.of(source, target).forEach(LocalCluster::awaitHealthy);
    from = new Shell(source.addresses());
    to = new Shell(target.addresses());
    files = directory.resolve("backup");
    Stream.of(
            "namespace create gone",
            "namespace drop gone --yes",
            "namespace create shop --quota 100m --changes 1h",
            "namespace create pages --engine mdb --tied-to shop",
            "user add app",
            "user grant app write shop",
            "config set repair-after 7m")
        .forEach(command -> from.run(command.split(" ", -1)).succeeds());
    try (Cairn cairn = Cairn.connect(source.addresses())) {
      Namespace<String, String> shop = cairn.namespace("shop");
      shop.putAll(IntStream.range(0, 2_000).boxed().collect(toMap(i -> "k" + i, i -> "v" + i)));
      shop.put("expiring", "v", Ttl.of(Duration.ofHours(1)));
      shop.subKeys("hash").put("field", "v", Ttl.of(Duration.ofHours(1)));
      shop.list("longer than a page")
          .addAll(IntStream.range(0, 5_000).mapToObj(i -> i + "x".repeat(1_000)).toList());
      cairn.namespace("default").put("k", "v");
      lastVersion = shop.put("deleted", "v");
      shop.delete("deleted");
    }
    assertThat(from.run("backup", files.toString()).succeeds()).startsWith("backed up 2,004 keys");
  }

  @AfterAll
  void stop() {
    source.close();
    target.close();
  }

  @Test
  void everythingComesBackWithItsVersionsAndExpiryTimes() {
    assertThat(to.run("restore", files.toString()).succeeds())
        .isEqualTo("restored 2,004 keys in 3 namespaces\n");

    for (String command :
        List.of(
            "export --namespace shop",
            "scan --namespace shop --output json",
            "scan --output json",
            "user list",
            "config list")) {
      assertThat(to.run(command.split(" ", -1)).succeeds().lines().sorted().toList())
          .as(command)
          .isEqualTo(from.run(command.split(" ", -1)).succeeds().lines().sorted().toList());
    }
    try (Cairn cairn = Cairn.connect(target.addresses());
        Cairn old = Cairn.connect(source.addresses())) {
      NamespaceAdmin shop = cairn.admin().namespace("shop");
      assertThat(shop.info().settings()).isEqualTo(old.admin().namespace("shop").info().settings());
      assertThat(cairn.admin().namespace("pages").info().get(NamespaceSetting.TIED_TO))
          .isEqualTo(shop.info().id());
      await()
          .untilAsserted(
              () -> assertThat(shop.usage()).isEqualTo(old.admin().namespace("shop").usage()));
      assertThat(cairn.namespace("shop").put("deleted", "again")).isGreaterThan(lastVersion);
    }
    to.run("restore", files.toString()).fails(4, "nothing was restored", "is not empty");
  }

  @Test
  void aCollectionThatWasRestoredIsReplacedWithNothingLeftBehind() {
    from.run("restore", files.toString(), "--namespace", "shop", "--as", "copy").succeeds();
    from.run("namespace", "set", "copy", "--quota", "0b").succeeds();
    from.run("put", "longer than a page", "v", "--namespace", "copy").succeeds();

    try (Cairn cairn = Cairn.connect(source.addresses())) {
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(() -> assertThat(storedBytes(cairn, "copy")).isLessThan(1 << 20));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "no manifest, an incomplete one",
    "no file, is missing",
    "cut short, bytes in place of",
    "a bit in a file, fails its checksum",
    "a bit in the manifest, fails its checksum",
    "newer, has format 2"
  })
  void aBackupThatIsNotWholeIsRefusedBeforeAnythingIsWritten(
      String harm, String reason, @TempDir Path copy) throws IOException {
    for (File file : files.toFile().listFiles()) {
      Files.copy(file.toPath(), copy.resolve(file.getName()));
    }
    Path file =
        harm.contains("manifest") || harm.equals("newer")
            ? copy.resolve(Manifest.FILE)
            : Collections.max(List.of(copy.toFile().listFiles()), comparingLong(File::length))
                .toPath();
    byte[] bytes = Files.readAllBytes(file);
    if (harm.startsWith("no ")) {
      Files.delete(file);
    } else {
      bytes[harm.equals("newer") ? "cairn-backup ".length() : bytes.length - 1] ^= 3;
      Files.write(file, harm.equals("cut short") ? Arrays.copyOf(bytes, bytes.length - 1) : bytes);
    }

    to.run("restore", copy.toString(), "--namespace", "shop", "--as", "harmed").fails(2, reason);
    to.run("restore", copy.toString(), "--check").fails(2, reason);
    assertThat(to.run("namespace", "list").succeeds()).doesNotContain("harmed");
  }

  @Test
  void aRestoreThatWasCutShortShowsNothingTakesNoWritesAndCanBeRunAgain() {
    try (Cairn cairn = Cairn.connect(source.addresses())) {
      cairn.admin().createNamespace("again");
      Restore cut = cairn.admin().namespace("again").restore();
      Backup backup = cairn.admin().backup();
      backup.read(backup.open(0), backup.map().namespace("shop").orElseThrow(), cut::load);

      assertThat(from.run("scan", "--namespace", "again").succeeds()).isEmpty();
      from.run("put", "k", "v", "--namespace", "again").fails(4, "is being restored");
      from.run("restore", files.toString(), "--namespace", "default", "--as", "again").succeeds();
      assertThatThrownBy(() -> cut.finish(0)).hasMessageContaining("another has taken its place");
      assertThat(from.run("scan", "--namespace", "again").succeeds()).isEqualTo("k\tv\n");
    }
  }

  @Test
  void aPointIsNotMovedByLaterWritesOrASplit() {
    try (Cairn cairn = Cairn.connect(source.addresses())) {
      cairn.admin().createNamespace("moving");
      cairn.namespace("moving").put("{b}before", "v");
      Backup backup = cairn.admin().backup();
      Backups.Point point = backup.open(0);
      cairn.namespace("moving").put("{b}after", "v");
      from.run("shard", "split", "1", "--at", "100").succeeds();

      List<Long> keys = new ArrayList<>();
      backup.read(
          point, backup.map().namespace("moving").orElseThrow(), page -> keys.add(page.keys()));
      assertThat(keys).containsExactly(1L);
    }
  }

  @Test
  void aHiddenKeyCountsAndAMalformedPageIsRefused() {
    Shell hiding = from.inNewNamespace("hiding");
    hiding.run("put", "k", "v").succeeds();
    hiding.run("hide", "k").succeeds();
    from.run("restore", files.toString(), "--namespace", "default", "--as", "hiding")
        .fails(4, "is not empty");

    try (Cairn cairn = Cairn.connect(source.addresses())) {
      cairn.admin().createNamespace("malformed");
      Restore restore = cairn.admin().namespace("malformed").restore();
      var page =
          new Backups.Page(
              SlotRange.ALL,
              Parcels.of(List.of(Map.entry(Layout.item(1, 0, new byte[1]), new byte[] {1}))),
              1,
              Spot.startOf(0));
      assertThatThrownBy(() -> restore.load(page)).hasMessageContaining("changed nothing");
      restore.abandon();
      cairn.namespace("malformed").put("k", "v");
    }
  }

  @Test
  void aDirectoryWithFilesIsLeftAlone() {
    from.run("backup", files.toString()).fails(2, "is not empty");
    assertThat(from.run("restore", files.toString(), "--check").succeeds())
        .startsWith("the backup is whole");
  }

  private static long storedBytes(Cairn cairn, String name) {
    Backup backup = cairn.admin().backup();
    AtomicLong bytes = new AtomicLong();
    for (int slot = 0; slot < Slots.COUNT; ) {
      Backups.Point point = backup.open(slot);
      backup.read(
          point,
          backup.map().namespace(name).orElseThrow(),
          page -> bytes.addAndGet(page.parcel().length()));
      backup.close(point);
      slot = point.slots().last() + 1;
    }
    return bytes.get();
  }
}
