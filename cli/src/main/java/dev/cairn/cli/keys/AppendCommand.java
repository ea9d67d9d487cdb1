package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "append", description = "Add to the end of a value, and print its new length.")
public final class AppendCommand extends KeysCommand {
  @Parameters(index = "0", paramLabel = "KEY")
  private String key;

  @Parameters(index = "1", paramLabel = "VALUE", description = "What to add, or - to read stdin.")
  private String suffix;

  public AppendCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    long length = keys.append(Text.bytes(key), valueOf(suffix));
    print(length, name(key).with("length", length));
  }
}
