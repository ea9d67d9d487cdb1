package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import dev.cairn.client.NamespaceAdmin;
import dev.cairn.client.NamespaceOptions;
import java.util.function.Consumer;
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
    NamespaceText all;
    try (Cairn cairn = options.connect()) {
      all = NamespaceText.of(cairn.admin());
    }
    if (options.json()) {
      terminal.println(all.json());
    } else {
      all.table().print(terminal);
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
}
