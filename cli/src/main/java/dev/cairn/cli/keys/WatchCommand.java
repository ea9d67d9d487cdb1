package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Change;
import dev.cairn.client.Namespace;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch",
    description = "Print changes as JSON Lines, until Ctrl-C. The namespace needs --changes.")
public final class WatchCommand extends KeysCommand {
  @Parameters(paramLabel = "KEY", arity = "0..1", description = "Only this key. Default: all.")
  private @Nullable String key;

  @Option(names = "--prefix", paramLabel = "P", description = "Only keys that start with this.")
  private String prefix = "";

  @Option(
      names = "--from",
      paramLabel = "CURSOR",
      description = "Go on after the line with this cursor. Default: from now.")
  private @Nullable String from;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Stop after so many changes. With 0, print only the cursor.")
  private long limit = Long.MAX_VALUE;

  public WatchCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    if (limit < 0 || (key != null && !prefix.isEmpty())) {
      throw new Failure(
          Exit.BAD_INPUT,
          limit < 0 ? "--limit cannot be negative" : "give a key or --prefix, not both");
    }
    Watched<byte[]> watched =
        key == null ? Watched.prefix(Text.bytes(prefix)) : Watched.key(Text.bytes(key));
    try (Watch<byte[], byte[]> watch = keys.watch(from == null ? watched : watched.from(from))) {
      if (limit == 0) {
        print(watch.cursor(), new Json().with("cursor", watch.cursor()));
      }
      for (long printed = 0; printed < limit; printed++) {
        Change<byte[], byte[]> change =
            watch
                .poll(Duration.ZERO)
                .orElseGet(() -> {
                  terminal.flush();
                  return watch.take();
                });
        terminal.println(describe(change).with("cursor", watch.cursor()));
      }
    }
  }

  private static Json describe(Change<byte[], byte[]> change) {
    Json line = new Json().withBytes("key", change.key());
    change.subKey().ifPresent(subKey -> line.withBytes("subKey", subKey));
    line.with("type", Text.word(change.type()));
    change
        .value()
        .ifPresentOrElse(value -> line.withBytes("value", value), () -> line.with("value", null));
    return stamped(line, change.version(), change.expiresAt());
  }
}
