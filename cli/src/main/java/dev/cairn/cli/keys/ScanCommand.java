package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.client.Scan;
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
    keys.stream(Scan.prefix(Text.bytes(prefix)))
        .limit(limit)
        .forEach(found -> show(found.getKey(), found.getValue()));
  }

  private void show(byte[] key, Entry<byte[]> entry) {
    if (options.json()) {
      terminal.println(describe(key, entry));
    } else {
      terminal.printPair(Text.of(key), Text.of(entry.value()));
    }
  }
}
