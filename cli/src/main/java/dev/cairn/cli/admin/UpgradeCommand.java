package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Level;
import java.util.IntSummaryStatistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "upgrade",
    description = "Raise the cluster's feature level to the highest that all its nodes support.")
public final class UpgradeCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  @Option(names = "--check", description = "Only show the level of the cluster and of each node.")
  private boolean check;

  public UpgradeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    ClusterStatus status = options.status();
    int level = check ? status.level() : raise(status);
    if (options.json()) {
      terminal.println(
          new Json()
              .with("level", level)
              .with(
                  "nodes",
                  status.nodes().stream()
                      .map(node ->
                          new Json()
                              .with("id", node.info().id())
                              .with("supports", node.up() ? node.level() : null))
                      .toList()));
      return;
    }
    terminal.println("The cluster is at feature level " + level + ".");
    if (check) {
      Table table = new Table("NODE", "ADDRESS", "SUPPORTS");
      status
          .nodes()
          .forEach(node ->
              table.add(node.info().id(), node.info().address(), node.up() ? node.level() : "?"));
      table.print(terminal);
    }
  }

  /**
   * Asks for at least the next level, so that the placement driver names the node that stands in
   * the way.
   */
  private int raise(ClusterStatus status) {
    IntSummaryStatistics supported =
        status.nodes().stream()
            .filter(ClusterStatus.Node::up)
            .mapToInt(ClusterStatus.Node::level)
            .summaryStatistics();
    if (Math.max(supported.getMax(), Level.LATEST) <= status.level()) {
      return status.level();
    }
    int level = Math.max(supported.getMin(), status.level() + 1);
    if (status.nodes().stream().allMatch(node -> node.level() >= level)) {
      options.confirm(
          terminal,
          "From level " + level + " on, no node can go back to a version that lacks it. Go on?");
    }
    options.steer(placement -> placement.upgrade(level));
    return level;
  }
}
