package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import dev.cairn.client.Page;
import dev.cairn.client.Scan;
import dev.cairn.protocol.data.KeyType;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "scan", description = "List keys with their values, in no order.")
public final class ScanCommand extends KeysCommand {
  @Option(names = "--prefix", paramLabel = "P", description = "Only keys that start with this.")
  private String prefix = "";

  @Option(names = "--limit", paramLabel = "N", description = "Stop after so many keys.")
  private long limit = Long.MAX_VALUE;

  public ScanCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    if (limit < 0) {
      throw new Failure(Exit.BAD_INPUT, "--limit cannot be negative");
    }
    keys.pages(Scan.prefix(Text.bytes(prefix)))
        .flatMap(this::lines)
        .limit(limit)
        .forEach(Runnable::run);
  }

  private Stream<Runnable> lines(Page<byte[], byte[]> page) {
    return Stream.concat(
        page.entries().stream()
            .map(found ->
                () ->
                    printRow(
                        new Json().withBytes("key", found.getKey()),
                        found.getKey(),
                        found.getValue())),
        page.parents().stream().map(parent -> () -> show(parent)));
  }

  private void show(Page.Parent<byte[]> parent) {
    if (options.json()) {
      terminal.println(
          stamped(
              new Json().withBytes("key", parent.key()).with("type", parent.type().label()),
              parent.version(),
              parent.expiresAt()));
    } else {
      terminal.printPair(
          Text.of(parent.key()),
          "(" + (parent.type() == KeyType.HASH ? "sub-keys" : parent.type().label()) + ")");
    }
  }
}
