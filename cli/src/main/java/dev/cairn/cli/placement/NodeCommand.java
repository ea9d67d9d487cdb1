package dev.cairn.cli.placement;

import dev.cairn.cli.admin.StatusText;
import dev.cairn.cli.admin.Watch;
import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "node",
    description = "List, drain and remove nodes.",
    synopsisSubcommandLabel = "COMMAND")
public final class NodeCommand {
  private final Terminal terminal;

  public NodeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(name = "list", description = "List the nodes.")
  void list(@Mixin ClusterOptions options) {
    List<ClusterStatus.Node> nodes = options.status().nodes();
    if (options.json()) {
      terminal.println(new Json().with("nodes", nodes.stream().map(StatusText::json).toList()));
    } else {
      StatusText.nodeTable(nodes).print(terminal);
    }
  }

  @Command(
      name = "drain",
      description =
          "Move everything off a node, and wait until it is empty. Ctrl-C ends only the wait.")
  void drain(
      @Parameters(paramLabel = "ID") int id,
      @Option(names = "--no-wait", description = "Return once the drain has begun.") boolean noWait,
      @Mixin ClusterOptions options) {
    options.steer(placement -> placement.drain(id));
    if (!noWait) {
      Watch.afterOrder(options, terminal, "drained", status -> isDrained(status, id));
    }
    done(options, id, noWait ? "draining" : "drained");
  }

  @Command(name = "resume", description = "End a drain, so that the node is given replicas again.")
  void resume(@Parameters(paramLabel = "ID") int id, @Mixin ClusterOptions options) {
    options.steer(placement -> placement.resume(id));
    done(options, id, "resumed");
  }

  @Command(name = "remove", description = "Take a node out for good. If it is running, it stops.")
  void remove(@Parameters(paramLabel = "ID") int id, @Mixin ClusterOptions options) {
    Optional<ClusterStatus.Node> node = options.status().node(id);
    if (node.filter(found -> !found.empty()).isPresent()) {
      terminal.note(
          "Node "
              + id
              + " has not been drained. What it holds has a copy fewer until it is rebuilt.");
    }
    options.confirm(
        terminal,
        "Remove node "
            + id
            + node.map(found -> " at " + found.info().address()).orElse("")
            + " for good?");
    options.steer(placement -> placement.remove(id));
    done(options, id, "removed");
  }

  private static boolean isDrained(ClusterStatus status, int id) {
    return status.node(id).map(ClusterStatus.Node::empty).orElse(true);
  }

  private void done(ClusterOptions options, int id, String state) {
    terminal.println(
        options.json()
            ? new Json().with("id", id).with("state", state)
            : "node " + id + " is " + state);
  }
}
