package dev.cairn.cli.backup;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.NamespaceInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = "Load a backup into empty namespaces, in a cluster of any size.")
public final class RestoreCommand implements Callable<Void> {
  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  @Parameters(paramLabel = "DIR", description = "As 'cairn backup' wrote it.")
  private Path directory;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description =
          "This one alone, with no users or settings of the cluster. Default: everything.")
  private @Nullable String only;

  @Option(names = "--as", paramLabel = "NAME", description = "Give that namespace another name.")
  private @Nullable String alias;

  @Option(
      names = "--check",
      description = "Only read the backup, and say whether it is whole. It needs no cluster.")
  private boolean check;

  public RestoreCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Void call() throws IOException {
    Manifest manifest = Manifest.readFrom(directory);
    Map<String, NamespaceInfo> chosen = choose(manifest.map());
    Set<Integer> ids = chosen.values().stream().map(NamespaceInfo::id).collect(toSet());
    List<Part> parts =
        manifest.parts().stream().filter(part -> ids.contains(part.namespace())).toList();
    long bytes = parts.stream().mapToLong(Part::bytes).sum();
    try (Cairn cairn = check ? null : options.connect()) {
      Restoration restoration =
          cairn == null ? null : new Restoration(cairn.admin(), manifest, chosen);
      try (ProgressBar bar = terminal.progressOfBytes("Checking", bytes)) {
        parts.forEach(part -> part.verify(directory, bar::stepBy));
      }
      if (restoration != null) {
        try (ProgressBar bar = terminal.progressOfBytes("Restoring", bytes)) {
          restoration.run(directory, parts, only == null, bar::stepBy);
        }
      }
    }
    long keys = parts.stream().mapToLong(Part::keys).sum();
    String what = Text.count(keys, "key") + " in " + Text.count(chosen.size(), "namespace");
    terminal.println(
        options.json()
            ? new Json()
                .with("keys", keys)
                .with("bytes", bytes)
                .with("namespaces", List.copyOf(chosen.keySet()))
            : check ? "the backup is whole, with " + what : "restored " + what);
    return null;
  }

  /** The backup's namespaces, by the names that they are to have. */
  private Map<String, NamespaceInfo> choose(ClusterMap saved) {
    Map<String, NamespaceInfo> all = new TreeMap<>();
    saved.tenants().byId().values().forEach(namespace -> all.put(namespace.name(), namespace));
    if (only == null) {
      if (alias != null) {
        throw new Failure(Exit.BAD_INPUT, "--as needs --namespace");
      }
      return all;
    }
    NamespaceInfo one = all.get(only);
    if (one == null) {
      throw new Failure(
          Exit.NOT_FOUND, Spelling.unknown("namespace", only, all.keySet()) + " in the backup");
    }
    String name = requireNonNullElse(alias, only);
    NamespaceInfo.checkName(name);
    return Map.of(name, one);
  }
}
