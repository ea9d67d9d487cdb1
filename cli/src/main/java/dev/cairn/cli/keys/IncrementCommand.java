package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Namespace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "incr", description = "Add to a counter, and print its new value.")
public final class IncrementCommand extends KeysCommand {
  @Parameters(paramLabel = "KEY")
  private String key;

  @Mixin private IncrementOptions how;

  public IncrementCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    long sum = how.add(keys, key);
    print(sum, name(key).with("value", Long.toString(sum)));
  }
}
