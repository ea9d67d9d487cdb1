package dev.cairn.chaos.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.nemesis.Fault;
import dev.cairn.chaos.nemesis.Nemesis;
import dev.cairn.chaos.testbed.Setup;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.cli.Main;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.consensus.disk.Directories;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Backups of three nodes under writes, each restored and checked: for speed, or amid faults. */
public record BackupTrial(Path directory, Consumer<String> progress) {
  private static final int LARGE_KEYS = 1_000_000;
  private static final int SMALL_KEYS = 50_000;
  private static final int VALUE_BYTES = 1_000;
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final List<Fault> FAULTS =
      List.of(
          Fault.KILL, Fault.PAUSE, Fault.PARTITION, Fault.LOST_REPLIES, Fault.SPLIT, Fault.MOVE);

  private record Taken(Path files, List<Long> acknowledged) {}

  /** Times a gigabyte that does not compress, out of three nodes and into one and five. */
  public List<Finding> measure() throws IOException, InterruptedException {
    Taken backup;
    try (LocalCluster source = start("source", 3);
        Cairn client = source.connect(PATIENCE)) {
      new Ballast(client, LARGE_KEYS, VALUE_BYTES).write();
      try (Ledger ledger = new Ledger(client)) {
        backup = new Taken(directory.resolve("backup"), ledger.acknowledged());
        if (!timed("backup from 3 nodes", "backup", backup.files, source)) {
          return List.of(Finding.invalid("the backup failed"));
        }
        progress.accept(
            Text.count(2 * (sum(ledger.acknowledged()) - sum(backup.acknowledged)), "write")
                + " went on meanwhile");
      }
    }
    Directories.delete(directory.resolve("source"));
    List<Finding> findings = new ArrayList<>();
    for (int nodes : List.of(1, 5)) {
      findings.addAll(restore(backup, nodes, LARGE_KEYS));
    }
    Directories.delete(backup.files);
    return findings;
  }

  /**
   * Takes one backup after another while nodes fail and shards split and move. One may fail, but
   * none may be wrong.
   */
  public List<Finding> harm(long seed, Duration duration) throws IOException, InterruptedException {
    List<Taken> backups = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    try (Testbed bed =
            new Testbed(
                directory.resolve("source"),
                new Setup(3, true, List.of("--shards", "3"), false, null));
        Cairn client = bed.connect(Duration.ofSeconds(5))) {
      new Ballast(bed.client(), SMALL_KEYS, VALUE_BYTES).write();
      long startNanos = System.nanoTime();
      try (Ledger ledger = new Ledger(client)) {
        Nemesis nemesis =
            new Nemesis(
                bed,
                FAULTS,
                seed,
                duration,
                () -> NANOSECONDS.toMicros(System.nanoTime() - startNanos),
                () -> true);
        for (int round = 0; System.nanoTime() - startNanos < duration.toNanos(); round++) {
          Taken backup = new Taken(directory.resolve("backup-" + round), ledger.acknowledged());
          CompletableFuture<Boolean> taken =
              CompletableFuture.supplyAsync(
                  () -> timed("backup", "backup", backup.files, bed.cluster()),
                  work -> new Thread(work).start());
          progress.accept(nemesis.round().toString());
          if (taken.join()) {
            backups.add(backup);
          }
          bed.await("the cluster was healthy", ClusterStatus::healthy);
        }
      }
      bed.crashes().forEach(crash -> findings.add(Finding.invalid(crash)));
    }
    for (Taken backup : backups) {
      findings.addAll(restore(backup, 1, SMALL_KEYS));
      Directories.delete(backup.files);
    }
    return backups.isEmpty() ? List.of(Finding.undecided("no backup succeeded")) : findings;
  }

  private List<Finding> restore(Taken backup, int nodes, int keys) throws IOException {
    try (LocalCluster target = start("target", nodes);
        Cairn client = target.connect(PATIENCE)) {
      if (!timed("restore into " + Text.count(nodes, "node"), "restore", backup.files, target)) {
        return List.of(Finding.invalid(backup.files + " could not be restored"));
      }
      long wrong = new Ballast(client, keys, VALUE_BYTES).countWrong();
      return wrong == 0
          ? Ledger.check(client, backup.acknowledged)
          : List.of(Finding.invalid(Text.count(wrong, "key") + " missing or changed"));
    } finally {
      Directories.delete(directory.resolve("target"));
    }
  }

  private LocalCluster start(String name, int nodes) {
    LocalCluster cluster = LocalCluster.in(directory.resolve(name)).nodes(nodes).build();
    cluster.startAll();
    cluster.awaitHealthy();
    return cluster;
  }

  /** Runs the program's command, and says whether it succeeded. */
  private boolean timed(String what, String command, Path files, LocalCluster cluster) {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    long startNanos = System.nanoTime();
    boolean done =
        0
            == Main.run(
                new Terminal(InputStream.nullInputStream(), said, said, Map.of(), false, false),
                command,
                files.toString(),
                "--cluster",
                cluster.addresses());
    double seconds = (double) (System.nanoTime() - startNanos) / 1e9;
    long bytes =
        Stream.ofNullable(files.toFile().listFiles())
            .flatMap(Stream::of)
            .mapToLong(File::length)
            .sum();
    progress.accept(
        "%s: %s in %.1f s, %s a second"
            .formatted(
                what,
                said.toString(UTF_8).strip(),
                seconds,
                Text.size((long) ((double) bytes / seconds))));
    return done;
  }

  private static long sum(List<Long> counts) {
    return counts.stream().mapToLong(count -> count).sum();
  }
}
