package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Expect;
import dev.cairn.client.Namespace;
import dev.cairn.client.Outcome;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.key.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "put", description = "Write a key.")
public final class PutCommand extends KeysCommand {
  @Parameters(index = "0", paramLabel = "KEY")
  private String key;

  @Parameters(index = "1", paramLabel = "VALUE", description = "The value, or - to read stdin.")
  private String value;

  @Option(names = "--ttl", paramLabel = "D", description = "Time to live. Default: no expiry.")
  private @Nullable Duration ttl;

  @Option(names = "--if-version", paramLabel = "N", description = "Only if it is at this version.")
  private @Nullable Long ifVersion;

  @Option(names = "--if-absent", description = "Only if it does not exist.")
  private boolean ifAbsent;

  public PutCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void runOn(Namespace<byte[], byte[]> keys) {
    Optional<Expect> condition = condition();
    Ttl life = ttl == null ? Ttl.none() : Ttl.of(ttl);
    byte[] bytes = value.equals("-") ? readStdin() : Text.bytes(value);
    long version =
        condition.isPresent()
            ? versionOf(keys.putIf(Text.bytes(key), condition.get(), bytes, life))
            : keys.put(Text.bytes(key), bytes, life);
    print("OK", new Json().with("key", key).with("version", Long.toString(version)));
  }

  private Optional<Expect> condition() {
    if (ifAbsent && ifVersion != null) {
      throw new Failure(Exit.BAD_INPUT, "give --if-absent or --if-version, not both");
    }
    return ifAbsent
        ? Optional.of(Expect.absent())
        : Optional.ofNullable(ifVersion).map(Expect::version);
  }

  private byte[] readStdin() {
    try {
      byte[] bytes = terminal.in().readNBytes(Limits.MAX_VALUE_BYTES);
      if (terminal.in().read() >= 0) {
        throw new Failure(
            Exit.BAD_INPUT,
            "the value on stdin is past the limit of " + (Limits.MAX_VALUE_BYTES >> 20) + " MiB");
      }
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long versionOf(Outcome<byte[]> outcome) {
    if (outcome instanceof Outcome.Applied<byte[]> applied) {
      return applied.entry().version();
    }
    OptionalLong current = ((Outcome.Rejected<byte[]>) outcome).currentVersion();
    String state = current.isPresent() ? "exists at version " + current.getAsLong() : "is missing";
    throw new Failure(Exit.CONDITION_NOT_MET, "not written: " + Text.quoted(key) + " " + state);
  }
}
