package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.cluster.ClusterStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show the cluster's nodes and shards.")
public final class StatusCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  @Option(
      names = "--wait",
      paramLabel = "healthy|balanced",
      description = "First wait for this state, even for nodes to start.")
  private @Nullable Goal goal;

  public StatusCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    ClusterStatus status = goal == null ? options.status() : goal.await(options, terminal);
    if (options.json()) {
      terminal.println(json(status));
    } else {
      printTables(status);
    }
  }

  private void printTables(ClusterStatus status) {
    String balance = status.balanced() ? "healthy and balanced" : "healthy, but not balanced";
    terminal.println(
        "Cluster "
            + status.clusterId()
            + " is "
            + (status.healthy() ? balance : "not healthy")
            + ".");
    print(StatusText.nodeTable(status.nodes()));
    print(StatusText.shardTable(status.shards(), status.placementDriver()));
    if (!status.operations().isEmpty()) {
      print(StatusText.workTable(status.operations()));
    }
  }

  private void print(Table table) {
    terminal.println("");
    table.print(terminal);
  }

  public static Json json(ClusterStatus status) {
    return new Json()
        .with("clusterId", status.clusterId())
        .with("healthy", status.healthy())
        .with("balanced", status.balanced())
        .with("level", status.level())
        .with("nodes", status.nodes().stream().map(StatusText::json).toList())
        .with("shards", status.shards().stream().map(StatusText::json).toList())
        .with("placementDriver", StatusText.withGroup(new Json(), status.placementDriver()))
        .with("operations", status.operations().stream().map(StatusText::json).toList());
  }
}
