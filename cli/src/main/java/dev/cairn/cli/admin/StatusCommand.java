package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.ClusterStatus.Group;
import dev.cairn.protocol.cluster.ClusterStatus.Node;
import dev.cairn.protocol.cluster.ClusterStatus.Shard;
import java.util.List;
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
    ClusterStatus status = goal == null ? fetch() : goal.await(options, terminal);
    if (options.json()) {
      terminal.println(json(status));
    } else {
      printTables(status);
    }
  }

  private ClusterStatus fetch() {
    try (Cairn cairn = options.connect()) {
      return cairn.admin().status();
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

    Table nodes = new Table("NODE", "ADDRESS", "STATE", "ROLES", "ZONE", "REPLICAS", "LEADERS");
    for (Node node : status.nodes()) {
      nodes.add(
          node.info().id(),
          node.info().address(),
          state(node),
          Text.list(roles(node)),
          node.info().zone(),
          node.replicas(),
          node.leaders());
    }
    terminal.println("");
    nodes.print(terminal);

    Table shards = new Table("SHARD", "SLOTS", "LEADER", "REPLICAS", "LAGGING");
    status.shards().forEach(shard -> add(shards, shard.id(), shard.slots(), shard.group()));
    add(shards, "pd", "", status.placementDriver());
    terminal.println("");
    shards.print(terminal);
  }

  private static void add(Table table, Object name, Object slots, Group group) {
    table.add(
        name,
        slots,
        group.leader() == 0 ? "none" : group.leader(),
        Text.list(group.replicas()),
        Text.list(group.lagging()));
  }

  private static Json json(ClusterStatus status) {
    return new Json()
        .with("clusterId", status.clusterId())
        .with("healthy", status.healthy())
        .with("balanced", status.balanced())
        .with("nodes", status.nodes().stream().map(StatusCommand::json).toList())
        .with("shards", status.shards().stream().map(StatusCommand::json).toList())
        .with("placementDriver", withGroup(new Json(), status.placementDriver()));
  }

  private static Json json(Node node) {
    return new Json()
        .with("id", node.info().id())
        .with("address", node.info().address().toString())
        .with("state", state(node))
        .with("roles", roles(node))
        .with("zone", node.info().zone())
        .with("replicas", node.replicas())
        .with("leaders", node.leaders());
  }

  private static Json json(Shard shard) {
    List<Integer> slots = List.of(shard.slots().first(), shard.slots().last());
    return withGroup(new Json().with("id", shard.id()).with("slots", slots), shard.group());
  }

  private static Json withGroup(Json json, Group group) {
    return json.with("leader", group.leader() == 0 ? null : group.leader())
        .with("replicas", group.replicas())
        .with("lagging", group.lagging());
  }

  private static String state(Node node) {
    return node.up() ? "up" : "down";
  }

  private static List<String> roles(Node node) {
    return node.info().roles().stream().sorted().map(Text::word).toList();
  }
}
