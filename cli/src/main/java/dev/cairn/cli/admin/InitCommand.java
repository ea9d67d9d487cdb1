package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Init;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.net.Link;
import dev.cairn.protocol.net.Method;
import dev.cairn.protocol.net.Network;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "init", description = "Let empty nodes found a new cluster.")
public final class InitCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private ClusterOptions options;

  public InitCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    boolean alreadyFormed = true;

    try (Network network = new Network("cairn-init", 1, options.login().tls())) {
      for (Address address : options.addresses()) {
        alreadyFormed &= consent(network, address).alreadyFormed();
      }
    }
    ClusterStatus status = Goal.HEALTHY.await(options, terminal);
    String outcome = alreadyFormed ? " was already formed, and has " : " is formed, with ";
    terminal.println(
        options.json()
            ? new Json().with("clusterId", status.clusterId()).with("alreadyFormed", alreadyFormed)
            : "Cluster "
                + status.clusterId()
                + outcome
                + Text.count(status.nodes().size(), "node")
                + ".");
  }

  /** Tries until the time-out, since scripts run this right after starting the nodes. */
  private Init consent(Network network, Address address) {
    Patience patience = new Patience(options.timeout());
    try (Link link = options.login().link(network, address)) {
      while (true) {
        try {
          return link.call(Init.METHOD, Method.NONE, patience.attempt().toMillis()).join();
        } catch (CompletionException e) {
          CallException failure = CallException.from(e);
          if (failure.fault() == Fault.DENIED) {
            throw new Failure(Exit.FAILED, failure.getMessage() + "; give the admin's --certs");
          } else if (!patience.pause()) {
            throw new Failure(
                Exit.UNAVAILABLE, failure.getMessage() + "; start every node, and run init again");
          }
        }
      }
    }
  }
}
