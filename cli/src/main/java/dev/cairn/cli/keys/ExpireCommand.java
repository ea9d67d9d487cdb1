package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import dev.cairn.client.Ttl;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "expire", description = "Set a key's time to live.")
public final class ExpireCommand extends KeysCommand {
  @Parameters(index = "0", paramLabel = "KEY")
  private String key;

  @Parameters(index = "1", paramLabel = "D", description = "From now, such as 500ms, 10s or 1h.")
  private Duration ttl;

  public ExpireCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    if (!keys.expire(Text.bytes(key), Ttl.of(ttl))) {
      throw notFound(key);
    }
    print("OK", new Json().with("key", key).with("ttlMillis", ttl.toMillis()));
  }
}
