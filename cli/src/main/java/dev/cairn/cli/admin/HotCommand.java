package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.HotKeys;
import dev.cairn.protocol.cluster.HotKey;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "hot", description = "List the keys that take much of a node's traffic now.")
public final class HotCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  public HotCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    HotKeys hot;
    try (Cairn cairn = options.connect()) {
      hot = cairn.admin().hotKeys();
    }
    if (options.json()) {
      terminal.println(json(hot));
    } else if (hot.keys().isEmpty()) {
      terminal.println("No key is hot.");
    } else {
      table(hot.keys()).print(terminal);
    }
    hot.unanswered()
        .forEach(
            node -> terminal.note("Node " + node + " did not answer, so its keys are missing."));
  }

  public static Json json(HotKeys hot) {
    return new Json()
        .with("keys", hot.keys().stream().map(HotCommand::json).toList())
        .with("unanswered", hot.unanswered());
  }

  private static Table table(List<HotKey> keys) {
    Table table =
        new Table("NAMESPACE", "READS/S", "WRITES/S", "BYTES/S", "LEADER", "SERVED-BY", "KEY");
    keys.forEach(key ->
        table.add(
            key.namespace(),
            key.reads(),
            key.writes(),
            Text.size(key.bytes()),
            key.leader(),
            Text.list(servers(key)),
            Text.of(key.key())));
    return table;
  }

  private static Json json(HotKey key) {
    return new Json()
        .with("namespace", key.namespace())
        .withBytes("key", key.key())
        .with("readsPerSecond", key.reads())
        .with("writesPerSecond", key.writes())
        .with("bytesPerSecond", key.bytes())
        .with("leader", key.leader())
        .with("servedBy", servers(key));
  }

  private static List<Integer> servers(HotKey key) {
    return key.zone().isEmpty() ? List.of(key.leader()) : key.zone().stream().sorted().toList();
  }
}
