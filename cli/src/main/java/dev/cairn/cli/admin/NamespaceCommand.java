package dev.cairn.cli.admin;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "namespace",
    description = "Manage separate key spaces and their limits.",
    synopsisSubcommandLabel = "COMMAND")
public final class NamespaceCommand {
  enum Engine {
    LDB,
    MDB
  }

  private final Terminal terminal;

  public NamespaceCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(name = "create", description = "Create a namespace.")
  void create(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--engine",
              paramLabel = "ldb|mdb",
              defaultValue = "ldb",
              description = "Durable (the default), or a cache in memory.")
          Engine engine,
      @Mixin LimitOptions limits,
      @Mixin ClusterOptions options) {
    try (Cairn cairn = options.connect()) {
      NamespaceOptions settings =
          limits.addTo(
              engine == Engine.MDB ? NamespaceOptions.cache() : NamespaceOptions.none(),
              cairn.admin());
      if (!cairn.admin().createNamespace(name, settings)) {
        throw new Failure(Exit.CONDITION_NOT_MET, "namespace '" + name + "' already exists");
      }
    }
    done(options, "created", name);
  }

  @Command(name = "list", description = "List the namespaces, with their settings and usage.")
  void list(@Mixin ClusterOptions options) {
    Table table =
        new Table(
            "NAME",
            "ENGINE",
            "USED",
            "QUOTA",
            "MAX-OPS",
            "MAX-BYTES",
            "CHANGES",
            "STALENESS",
            "LOCAL-CACHE",
            "TIED-TO",
            "WRITES");
    List<Json> all = new ArrayList<>();
    try (Cairn cairn = options.connect()) {
      boolean reachable = true;
      List<NamespaceAdmin> namespaces = cairn.admin().allNamespaces();
      for (NamespaceAdmin namespace : namespaces) {
        String tiedTo =
            namespaces.stream()
                .map(NamespaceAdmin::info)
                .filter(other -> other.id() == namespace.info().get(NamespaceSetting.TIED_TO))
                .map(NamespaceInfo::name)
                .findAny()
                .orElse(null);
        NamespaceAdmin.Usage usage = null;
        try {
          usage = reachable ? namespace.usage() : null;
        } catch (CairnException unknown) {
          reachable = unknown.reason() == CairnException.Reason.NO_SUCH_NAMESPACE;
        }
        addRow(table, namespace.info(), usage, tiedTo);
        all.add(json(namespace.info(), usage).with("tiedTo", tiedTo));
      }
    }
    if (options.json()) {
      terminal.println(new Json().with("namespaces", all));
    } else {
      table.print(terminal);
    }
  }

  @Command(name = "set", description = "Change a namespace's settings.")
  void set(
      @Parameters(paramLabel = "NAME") String name,
      @Mixin LimitOptions limits,
      @Mixin ClusterOptions options) {
    if (limits.isEmpty()) {
      throw new Failure(
          Exit.BAD_INPUT, "name a setting to change; see 'cairn namespace set --help'");
    }
    try (Cairn cairn = options.connect()) {
      cairn.admin().namespace(name).set(limits.addTo(NamespaceOptions.none(), cairn.admin()));
    }
    done(options, "changed", name);
  }

  @Command(name = "clear", description = "Delete all keys of a namespace.")
  void clear(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions options) {
    alter(
        options,
        name,
        "cleared",
        namespace -> {
          options.confirm(terminal, "Delete every key of namespace '" + name + "'?");
          namespace.clear();
        });
  }

  @Command(name = "drop", description = "Delete a namespace with all its keys.")
  void drop(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions options) {
    alter(
        options,
        name,
        "dropped",
        namespace -> {
          options.confirm(terminal, "Delete namespace '" + name + "' and every key in it?");
          namespace.drop();
        });
  }

  private void alter(
      ClusterOptions options, String name, String verb, Consumer<NamespaceAdmin> change) {
    try (Cairn cairn = options.connect()) {
      change.accept(cairn.admin().namespace(name));
    }
    done(options, verb, name);
  }

  private void done(ClusterOptions options, String verb, String name) {
    terminal.println(options.json() ? new Json().with("name", name) : verb + " namespace " + name);
  }

  private static void addRow(
      Table table,
      NamespaceInfo info,
      NamespaceAdmin.@Nullable Usage usage,
      @Nullable String tiedTo) {
    table.add(
        info.name(),
        engine(info),
        usage == null ? "?" : (usage.exact() ? "" : "~") + Text.size(usage.bytes()),
        shown(info, NamespaceSetting.QUOTA, Units::formatBytes),
        shown(info, NamespaceSetting.MAX_OPS, Long::toString),
        shown(info, NamespaceSetting.MAX_BYTES, Units::formatBytes),
        shown(info, NamespaceSetting.CHANGES, NamespaceCommand::duration),
        shown(info, NamespaceSetting.MAX_STALENESS, NamespaceCommand::duration),
        shown(info, NamespaceSetting.LOCAL_CACHE, on -> "on"),
        requireNonNullElse(tiedTo, ""),
        info.get(NamespaceSetting.READ_ONLY) == 0 ? "allowed" : "refused");
  }

  private static Json json(NamespaceInfo info, NamespaceAdmin.@Nullable Usage usage) {
    return new Json()
        .with("name", info.name())
        .with("engine", engine(info))
        .with("bytes", usage == null ? null : usage.bytes())
        .with("bytesAreExact", usage != null && usage.exact())
        .with("quota", info.settings().get(NamespaceSetting.QUOTA))
        .with("maxOps", info.settings().get(NamespaceSetting.MAX_OPS))
        .with("maxBytes", info.settings().get(NamespaceSetting.MAX_BYTES))
        .with("changesMillis", info.settings().get(NamespaceSetting.CHANGES))
        .with("maxStalenessMillis", info.get(NamespaceSetting.MAX_STALENESS))
        .with("localCache", info.get(NamespaceSetting.LOCAL_CACHE) != 0)
        .with("readOnly", info.get(NamespaceSetting.READ_ONLY) != 0);
  }

  private static String shown(
      NamespaceInfo info, NamespaceSetting setting, LongFunction<String> format) {
    return info.get(setting) == 0 ? "" : format.apply(info.get(setting));
  }

  private static String duration(long millis) {
    return Units.format(Duration.ofMillis(millis));
  }

  private static String engine(NamespaceInfo info) {
    return Text.word(info.cache() ? Engine.MDB : Engine.LDB);
  }
}
