package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "namespace",
    description = "Create and list separate key spaces.",
    synopsisSubcommandLabel = "COMMAND")
public final class NamespaceCommand {
  private final Terminal terminal;

  public NamespaceCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(name = "create", description = "Create a namespace.")
  void create(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions options) {
    try (Cairn cairn = options.connect()) {
      if (!cairn.admin().createNamespace(name)) {
        throw new Failure(Exit.CONDITION_NOT_MET, "namespace '" + name + "' already exists");
      }
    }
    terminal.println(options.json() ? json(name) : "created namespace " + name);
  }

  @Command(name = "list", description = "List the namespaces.")
  void list(@Mixin ClusterOptions options) {
    try (Cairn cairn = options.connect()) {
      List<String> names = cairn.admin().namespaces();
      if (options.json()) {
        terminal.println(
            new Json().with("namespaces", names.stream().map(NamespaceCommand::json).toList()));
      } else {
        names.forEach(terminal::println);
      }
    }
  }

  private static Json json(String name) {
    return new Json().with("name", name);
  }
}
