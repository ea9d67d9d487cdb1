package dev.cairn.cli.demo;

import static java.util.stream.Collectors.joining;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.protocol.net.Address;
import java.nio.file.Path;
import java.util.List;

/** Tells the user of a demo what is running and what to try. */
final class Guide {
  /** The program as the user called it, so that the suggestions can be pasted. */
  private final String program = quoted(System.getProperty("cairn.program", "cairn"));

  private final Terminal terminal;
  private final List<LocalCluster> units;

  Guide(Terminal terminal, List<LocalCluster> units) {
    this.terminal = terminal;
    this.units = units;
  }

  void welcome(Path home, boolean temporary) {
    say("Cairn is ready.", "");
    Table nodes = new Table("ADDRESS", "CONSOLE", "REDIS", "PID", "LOG");
    for (LocalCluster unit : units) {
      for (int node = 0; node < unit.size(); node++) {
        nodes.add(
            unit.address(node),
            "http://" + unit.http(node),
            unit.resp(node),
            unit.pid(node),
            unit.logFile(node));
      }
    }
    LocalCluster cluster = units.get(0);
    nodes.print(terminal);

    say("", "Try this in another terminal:", "");
    if (!cluster.address(0).toString().equals(ClusterOptions.DEFAULT_ADDRESS)) {
      say("  export " + ClusterOptions.VARIABLE + "=" + cluster.addresses());
    }
    for (String command : List.of("put greeting hello", "get greeting", "incr visits", "status")) {
      say("  " + program + " " + command);
    }
    say("  redis-cli -p " + cluster.resp(0).port() + " get greeting");
    if (units.size() > 1) {
      Address other = units.get(1).address(0);
      say(
          "  " + program + " get greeting --local --cluster " + other,
          "  " + program + " unit switch default --to " + other,
          "  " + program + " unit status");
    }
    if (cluster.size() >= 3) {
      say("  kill -9 " + cluster.pid(cluster.size() - 1) + "    # the other nodes carry on");
    }
    say(
        "",
        "Ctrl-C stops the nodes and " + (temporary ? "deletes " : "keeps their data in ") + home);
    terminal.flush();
  }

  void nodeEnded(LocalCluster cluster, int node) {
    String arguments = cluster.arguments(node).stream().map(Guide::quoted).collect(joining(" "));
    terminal.note(
        "The node at "
            + cluster.address(node)
            + " has ended. To bring it back: "
            + program
            + " "
            + arguments);
  }

  private void say(String... lines) {
    List.of(lines).forEach(terminal::println);
  }

  private static String quoted(String word) {
    return word.matches("[\\w./:,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
