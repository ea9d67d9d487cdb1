package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "put", description = "Write a key.")
public final class PutCommand extends KeysCommand {
  @Parameters(index = "0", paramLabel = "KEY")
  private String key;

  @Parameters(index = "1", paramLabel = "VALUE", description = "The value, or - to read stdin.")
  private String value;

  @Mixin private PutOptions how;

  @Option(names = "--get", description = "Print the value that it held before, if any.")
  private boolean get;

  public PutCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    if (how.condition().isPresent() && get) {
      throw new Failure(Exit.BAD_INPUT, "--get takes no condition");
    } else if (get) {
      keys.getAndSet(Text.bytes(key), valueOf(value), how.ttl())
          .ifPresent(old -> printEntry(name(key), old));
    } else {
      print("OK", name(key).with("version", how.put(keys, key, valueOf(value))));
    }
  }
}
