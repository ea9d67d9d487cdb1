package dev.cairn.cli.backup;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.PrivateFiles;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Backup;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.protocol.cluster.Backups;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description =
        "Save all namespaces, users and settings to a directory, while the cluster serves.")
public final class BackupCommand implements Callable<Void> {
  private static final int ATTEMPTS = 5;
  private static final int SHARDS_AT_ONCE = 4;

  /** One shard as it was read. */
  private record Saved(Backups.Point point, List<Part> parts) {}

  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  @Parameters(paramLabel = "DIR", description = "Empty, or not there yet.")
  private Path directory;

  public BackupCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Void call() throws IOException {
    Manifest manifest;
    try (Cairn cairn = options.connect();
        ProgressBar bar = terminal.progressOfBytes("Backing up", Terminal.UNKNOWN)) {
      Backup backup = cairn.admin().backup();
      prepareDirectory();
      try {
        List<Saved> shards =
            backup.map().shards().stream()
                .gather(
                    Gatherers.mapConcurrent(
                        SHARDS_AT_ONCE, shard -> save(backup, shard.slots(), bar)))
                .flatMap(List::stream)
                .toList();
        manifest =
            new Manifest(
                backup.map(),
                shards.stream().map(Saved::point).toList(),
                shards.stream().flatMap(shard -> shard.parts.stream()).toList());
      } catch (CairnException | UncheckedIOException e) {
        Failure failure = Failure.from(e);
        throw new Failure(
            failure.exit() == Exit.BAD_INPUT ? Exit.CONDITION_NOT_MET : failure.exit(),
            "the backup in "
                + directory
                + " is incomplete, and of no use: "
                + failure.getMessage());
      }
    }
    manifest.writeTo(directory);
    long keys = manifest.parts().stream().mapToLong(Part::keys).sum();
    long bytes = manifest.parts().stream().mapToLong(Part::bytes).sum();
    terminal.println(
        options.json()
            ? new Json()
                .with("keys", keys)
                .with("bytes", bytes)
                .with("shards", manifest.points().size())
            : "backed up " + Text.count(keys, "key") + " in " + Text.size(bytes));
    return null;
  }

  private void prepareDirectory() throws IOException {
    PrivateFiles.createDirectory(directory);
    try (Stream<Path> files = Files.list(directory)) {
      if (files.anyMatch(file -> !file.endsWith("lost+found"))) {
        throw new Failure(Exit.BAD_INPUT, directory + " is not empty; name a new directory");
      }
    }
  }

  /** The slots may have been split since the map was read. */
  private List<Saved> save(Backup backup, SlotRange slots, ProgressBar bar) {
    List<Saved> shards = new ArrayList<>();
    try {
      for (int slot = slots.first();
          slot <= slots.last();
          slot = shards.getLast().point.slots().last() + 1) {
        shards.add(saveShard(backup, slot, bar));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return shards;
  }

  /** If its node goes away, the shard is read anew from its next leader. */
  private Saved saveShard(Backup backup, int slot, ProgressBar bar) throws IOException {
    List<NamespaceInfo> durable =
        backup.map().tenants().byId().values().stream()
            .filter(namespace -> !namespace.cache())
            .toList();
    for (int attempt = 1; ; attempt++) {
      Backups.Point point = backup.open(slot);
      List<Part> saved = new ArrayList<>();
      try {
        for (NamespaceInfo namespace : durable) {
          try (Part.Writer writer = new Part.Writer(directory, namespace.id(), slot)) {
            backup.read(point, namespace, page -> bar.stepBy(writer.add(page)));
            writer.finish().ifPresent(saved::add);
          }
        }
        return new Saved(point, saved);
      } catch (CairnException e) {
        if (attempt == ATTEMPTS
            || (e.reason() != CairnException.Reason.UNAVAILABLE
                && e.reason() != CairnException.Reason.BUSY)) {
          throw e;
        }
        for (NamespaceInfo namespace : durable) {
          Files.deleteIfExists(Part.fileOf(directory, namespace.id(), slot));
        }
      } finally {
        backup.close(point);
      }
    }
  }
}
