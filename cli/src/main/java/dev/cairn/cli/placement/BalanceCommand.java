package dev.cairn.cli.placement;

import dev.cairn.cli.admin.StatusText;
import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.Outlook;
import dev.cairn.protocol.cluster.Work;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "balance",
    description = "Show, pause and resume rebalancing.",
    synopsisSubcommandLabel = "COMMAND")
public final class BalanceCommand {
  private final Terminal terminal;

  public BalanceCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(
      name = "plan",
      description = "Say what is moving, what would move next and why, or why nothing can.")
  void plan(@Mixin ClusterOptions options) {
    Outlook outlook;
    try (Cairn cairn = options.connect()) {
      outlook = cairn.admin().placement().outlook();
    }
    if (options.json()) {
      terminal.println(
          new Json()
              .with("paused", outlook.paused())
              .with("running", outlook.running().stream().map(StatusText::json).toList())
              .with("next", outlook.next().stream().map(StatusText::json).toList())
              .with("obstacles", outlook.obstacles()));
      return;
    }
    if (outlook.paused()) {
      terminal.println("Balancing is paused: only repairs and drains are started.");
    }
    List<Work> work = Stream.concat(outlook.running().stream(), outlook.next().stream()).toList();
    if (!work.isEmpty()) {
      StatusText.workTable(work).print(terminal);
    } else {
      terminal.println(
          outlook.obstacles().isEmpty() ? "Nothing needs to move." : "Nothing can move now.");
    }
    outlook.obstacles().forEach(obstacle -> terminal.println("- " + obstacle));
  }

  @Command(
      name = "pause",
      description = "Start no splits, moves or transfers, but for repairs and drains.")
  void pause(@Mixin ClusterOptions options) {
    set(options, true);
  }

  @Command(name = "resume", description = "Balance again.")
  void resume(@Mixin ClusterOptions options) {
    set(options, false);
  }

  private void set(ClusterOptions options, boolean paused) {
    options.steer(placement -> placement.set(ClusterSetting.BALANCE, paused ? 0 : 1));
    terminal.println(
        options.json()
            ? new Json().with("paused", paused)
            : "balancing is " + (paused ? "paused" : "resumed"));
  }
}
