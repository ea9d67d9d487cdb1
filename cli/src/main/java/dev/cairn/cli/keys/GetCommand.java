package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.client.Ttl;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Print a key's value.")
public final class GetCommand extends KeysCommand {
  @Parameters(paramLabel = "KEY")
  private String key;

  @Option(names = "--touch", paramLabel = "D", description = "Also set its time to live.")
  private @Nullable Duration touch;

  @Option(names = "--hidden", description = "Even if it is hidden.")
  private boolean hidden;

  public GetCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    printEntry(name(key), read(keys, Text.bytes(key)).orElseThrow(() -> notFound(key)));
  }

  private Optional<Entry<byte[]>> read(Namespace<byte[], byte[]> keys, byte[] bytes) {
    if (touch == null) {
      return hidden ? keys.getHidden(bytes) : keys.get(bytes);
    } else if (hidden) {
      throw new Failure(Exit.BAD_INPUT, "give --touch or --hidden, not both");
    }
    return keys.getAndTouch(bytes, Ttl.of(touch));
  }
}
