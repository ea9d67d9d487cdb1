package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Namespace;
import dev.cairn.client.Range;
import dev.cairn.client.SubKeys;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.key.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cairn sub}, and the commands under it. */
@Command(
    name = "sub",
    description = "Read and write the ordered sub-keys of a key.",
    synopsisSubcommandLabel = "COMMAND")
public final class SubCommands {
  private SubCommands() {}

  public static CommandLine of(Terminal terminal) {
    CommandLine sub = new CommandLine(new SubCommands());
    List.of(
            new Get(terminal),
            new Put(terminal),
            new Delete(terminal),
            new Increment(terminal),
            new Expire(terminal),
            new Listing(terminal),
            new Count(terminal),
            new DeleteRange(terminal))
        .forEach(sub::addSubcommand);
    return sub;
  }

  private abstract static class OnKey extends KeysCommand {
    @Parameters(index = "0", paramLabel = "KEY")
    String key;

    OnKey(Terminal terminal) {
      super(terminal);
    }

    abstract void runOn(SubKeys<byte[], byte[]> subKeys);

    @Override
    final void runOn(Namespace<byte[], byte[]> keys) {
      runOn(keys.subKeys(Text.bytes(key)));
    }

    final Json name(byte[] subKey) {
      return name(key).with("type", "hash").withBytes("subKey", subKey);
    }
  }

  private abstract static class OnSubKey extends OnKey {
    @Parameters(index = "1", paramLabel = "SUB-KEY")
    String subKey;

    OnSubKey(Terminal terminal) {
      super(terminal);
    }
  }

  @Command(name = "get", description = "Print a sub-key's value.")
  private static final class Get extends OnSubKey {
    Get(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      printEntry(
          name(Text.bytes(subKey)),
          subKeys.get(Text.bytes(subKey)).orElseThrow(() -> notFound(key, subKey)));
    }
  }

  @Command(name = "put", description = "Write a sub-key.")
  private static final class Put extends OnSubKey {
    @Parameters(index = "2", paramLabel = "VALUE", description = "The value, or - to read stdin.")
    private String value;

    @Mixin private PutOptions how;

    Put(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      print(
          "OK", name(Text.bytes(subKey)).with("version", how.put(subKeys, subKey, valueOf(value))));
    }
  }

  @Command(name = "del", description = "Delete sub-keys.")
  private static final class Delete extends OnKey {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "SUB-KEY")
    private List<String> names;

    Delete(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      DeleteCommand.delete(this, subKeys, names, "sub-key", missing -> notFound(key, missing));
    }
  }

  @Command(name = "incr", description = "Add to a sub-key's counter, and print the sum.")
  private static final class Increment extends OnSubKey {
    @Mixin private IncrementOptions how;

    Increment(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      long sum = how.add(subKeys, subKey);
      print(sum, name(Text.bytes(subKey)).with("value", Long.toString(sum)));
    }
  }

  @Command(name = "expire", description = "Set a sub-key's time to live.")
  private static final class Expire extends OnSubKey {
    @Parameters(index = "2", paramLabel = "D")
    private Duration ttl;

    Expire(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      if (!subKeys.expire(Text.bytes(subKey), Ttl.of(ttl))) {
        throw notFound(key, subKey);
      }
      print("OK", name(Text.bytes(subKey)));
    }
  }

  @Command(name = "range", description = "List sub-keys with their values, in order.")
  private static final class Listing extends OnKey {
    @Mixin private RangeOptions which;

    @Option(names = "--reverse", description = "The highest first.")
    private boolean reverse;

    @Option(names = "--keys-only", description = "Without the values.")
    private boolean keysOnly;

    @Option(names = "--limit", paramLabel = "N", description = "Stop after so many.")
    private long limit = Long.MAX_VALUE;

    Listing(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      if (limit < 0) {
        throw new Failure(Exit.BAD_INPUT, "--limit cannot be negative");
      }
      Range<byte[]> range = reverse ? which.range().reversed() : which.range();
      if (keysOnly) {
        Stream.iterate(
                subKeys.keys(range, Limits.MAX_BATCH),
                Objects::nonNull,
                page ->
                    page.cursor()
                        .map(cursor -> subKeys.keys(range.after(cursor), Limits.MAX_BATCH))
                        .orElse(null))
            .flatMap(page -> page.keys().stream())
            .limit(limit)
            .forEach(subKey -> print(Text.of(subKey), name(subKey)));
      } else {
        subKeys.stream(range)
            .limit(limit)
            .forEach(found -> printRow(name(found.getKey()), found.getKey(), found.getValue()));
      }
    }
  }

  @Command(name = "count", description = "Print the number of sub-keys.")
  private static final class Count extends OnKey {
    Count(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      long count = subKeys.count();
      print(count, name(key).with("count", count));
    }
  }

  @Command(name = "del-range", description = "Delete a range of sub-keys.")
  private static final class DeleteRange extends OnKey {
    @Mixin private RangeOptions which;

    DeleteRange(Terminal terminal) {
      super(terminal);
    }

    @Override
    void runOn(SubKeys<byte[], byte[]> subKeys) {
      if (which.isEverything()) {
        throw new Failure(
            Exit.BAD_INPUT,
            "give --prefix, --from or --before; 'cairn del' deletes a key with all its sub-keys");
      }
      long deleted = subKeys.deleteRange(which.range());
      print("deleted " + Text.count(deleted, "sub-key"), name(key).with("deleted", deleted));
    }
  }
}
