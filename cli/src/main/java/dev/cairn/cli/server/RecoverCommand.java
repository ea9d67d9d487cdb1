package dev.cairn.cli.server;

import dev.cairn.cli.node.Survivor;
import dev.cairn.cli.options.CommonOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.consensus.disk.DiskException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "recover",
    description = "Make a new cluster of one stopped node, after most nodes are lost for good.")
public final class RecoverCommand implements Callable<Void> {
  private final Terminal terminal;

  @Mixin private CommonOptions options;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      required = true,
      description = "The surviving node's directory.")
  private Path dataDir;

  @Option(
      names = "--pd-only",
      description = "Keep the cluster and its shards, and rebuild only the placement driver here.")
  private boolean driverOnly;

  public RecoverCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Void call() throws IOException {
    try (Survivor survivor = Survivor.open(dataDir)) {
      if (driverOnly) {
        recoverDriver(survivor);
      } else {
        recoverCluster(survivor);
      }
    } catch (DiskException e) {
      throw new IOException(e.getMessage(), e);
    }
    return null;
  }

  private void recoverCluster(Survivor survivor) throws IOException {
    terminal.note(
        "Node %d will leave cluster %s and found a new one."
            .formatted(survivor.nodeId(), survivor.map().clusterId()));
    terminal.note(
        "Acknowledged writes that had not reached it are lost, and writes of unknown outcome may take effect.");
    if (survivor.missingSlots() > 0) {
      terminal.note(
          "It has no data of %s, whose keys are ALL lost. If other nodes survive, use --pd-only instead."
              .formatted(Text.count(survivor.missingSlots(), "slot")));
    }
    options.confirm(terminal, "Recover?");
    terminal.println(
        "Node %d is now cluster %s. Start it, join empty nodes to it, and restart the clients."
            .formatted(survivor.nodeId(), survivor.foundCluster()));
  }

  private void recoverDriver(Survivor survivor) throws IOException {
    terminal.note(
        "Node %d will replace the placement driver on nodes %s, most of which must stay down for good."
            .formatted(survivor.nodeId(), Text.list(survivor.map().drivers().nodes())));
    terminal.note("Nodes, namespaces and settings that it has not heard of are lost.");
    options.confirm(terminal, "Recover?");
    survivor.foundDriver();
    terminal.println(
        "Node %d is now the placement driver. Start it, and run 'cairn shard recover' for any shard with no leader."
            .formatted(survivor.nodeId()));
  }
}
