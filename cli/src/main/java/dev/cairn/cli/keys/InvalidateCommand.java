package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "invalidate",
    description = "Delete a key of a cache, here and in every linked unit.")
public final class InvalidateCommand extends KeysCommand {
  @Parameters(paramLabel = "KEY")
  private String key;

  public InvalidateCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    print("invalidated", name(key).with("existed", keys.invalidate(Text.bytes(key))));
  }
}
