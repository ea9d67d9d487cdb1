package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "hide", description = "Delete a key softly, so that 'get --hidden' still finds it.")
public final class HideCommand extends KeysCommand {
  @Parameters(paramLabel = "KEY")
  private String key;

  public HideCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    if (!keys.hide(Text.bytes(key))) {
      throw notFound(key);
    }
    print("OK", name(key));
  }
}
