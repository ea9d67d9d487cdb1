package dev.cairn.cli.admin;

import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.ClusterStatus.Group;
import dev.cairn.protocol.cluster.ClusterStatus.Node;
import dev.cairn.protocol.cluster.ClusterStatus.Shard;
import dev.cairn.protocol.cluster.NodeInfo;
import dev.cairn.protocol.cluster.Work;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a cluster's status, as tables and as JSON. */
public final class StatusText {
  /** What users call the placement driver where a shard's id would stand. */
  public static final String DRIVER = "pd";

  private StatusText() {}

  public static Table nodeTable(List<Node> nodes) {
    Table table =
        new Table("NODE", "ADDRESS", "STATE", "ROLES", "ZONE", "REPLICAS", "LEADERS", "SIZE");
    for (Node node : nodes) {
      table.add(
          node.info().id(),
          node.info().address(),
          state(node),
          Text.list(roles(node)),
          node.info().zone(),
          node.replicas(),
          node.leaders(),
          Text.size(node.bytes()));
    }
    return table;
  }

  /** The shards, and below them the placement driver if it is given. */
  public static Table shardTable(List<Shard> shards, @Nullable Group driver) {
    Table table = new Table("SHARD", "SLOTS", "LEADER", "REPLICAS", "LAGGING", "SIZE");
    shards.forEach(
        shard -> add(table, shard.id(), shard.slots(), shard.group(), Text.size(shard.bytes())));
    if (driver != null) {
      add(table, DRIVER, "", driver, "");
    }
    return table;
  }

  public static Table workTable(List<Work> operations) {
    Table table = new Table("OPERATION", "STEP", "COPIED", "REASON");
    for (Work work : operations) {
      boolean started = !work.step().isEmpty();
      table.add(
          work.action(),
          started ? work.step() : "next",
          work.totalBytes() == 0
              ? ""
              : Text.size(work.copiedBytes()) + " of " + Text.size(work.totalBytes()),
          work.reason());
    }
    return table;
  }

  public static Json json(Node node) {
    return new Json()
        .with("id", node.info().id())
        .with("address", node.info().address().toString())
        .with("state", state(node))
        .with("up", node.up())
        .with("roles", roles(node))
        .with("zone", node.info().zone())
        .with("bytes", node.bytes())
        .with("replicas", node.replicas())
        .with("leaders", node.leaders());
  }

  public static Json json(Shard shard) {
    List<Integer> slots = List.of(shard.slots().first(), shard.slots().last());
    return withGroup(new Json().with("id", shard.id()).with("slots", slots), shard.group())
        .with("bytes", shard.bytes());
  }

  public static Json json(Work work) {
    return new Json()
        .with("shard", work.group() == ClusterMap.DRIVER_GROUP ? null : work.group())
        .with("action", work.action())
        .with("reason", work.reason())
        .with("step", work.step().isEmpty() ? null : work.step())
        .with("to", work.to() == 0 ? null : work.to())
        .with("copiedBytes", work.copiedBytes())
        .with("totalBytes", work.totalBytes());
  }

  public static Json withGroup(Json json, Group group) {
    return json.with("leader", group.leader() == 0 ? null : group.leader())
        .with("replicas", group.replicas())
        .with("lagging", group.lagging());
  }

  private static void add(Table table, Object name, Object slots, Group group, String size) {
    table.add(
        name,
        slots,
        group.leader() == 0 ? "none" : group.leader(),
        Text.list(group.replicas()),
        Text.list(group.lagging()),
        size);
  }

  private static String state(Node node) {
    if (!node.up()) {
      return "down";
    } else if (node.info().state() == NodeInfo.State.DRAINING) {
      return node.empty() ? "drained" : "draining";
    }
    return "up";
  }

  private static List<String> roles(Node node) {
    return node.info().roles().stream().sorted().map(Text::word).toList();
  }
}
