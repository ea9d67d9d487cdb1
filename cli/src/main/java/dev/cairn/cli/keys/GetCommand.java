package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Print a key's value.")
public final class GetCommand extends KeysCommand {
  @Parameters(paramLabel = "KEY")
  private String key;

  public GetCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    Entry<byte[]> entry = keys.get(Text.bytes(key)).orElseThrow(() -> notFound(key));
    if (options.json()) {
      terminal.println(describe(Text.bytes(key), entry));
    } else {
      terminal.printValue(entry.value());
    }
  }
}
