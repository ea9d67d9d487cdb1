package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Expect;
import dev.cairn.client.KeyMap;
import dev.cairn.client.Outcome;
import dev.cairn.client.Ttl;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a key or sub-key is written. */
final class PutOptions {
  @Option(names = "--ttl", paramLabel = "D", description = "Time to live. Default: no expiry.")
  private @Nullable Duration ttl;

  @Option(names = "--if-version", paramLabel = "N", description = "Only if it is at this version.")
  private @Nullable Long ifVersion;

  @Option(names = "--if-absent", description = "Only if it does not exist.")
  private boolean ifAbsent;

  Ttl ttl() {
    return ttl == null ? Ttl.none() : Ttl.of(ttl);
  }

  Optional<Expect> condition() {
    if (ifAbsent && ifVersion != null) {
      throw new Failure(Exit.BAD_INPUT, "give --if-absent or --if-version, not both");
    }
    return ifAbsent
        ? Optional.of(Expect.absent())
        : Optional.ofNullable(ifVersion).map(Expect::version);
  }

  /** Gives the new version, as text. */
  String put(KeyMap<byte[], byte[]> keys, String key, byte[] value) {
    Optional<Expect> condition = condition();
    if (condition.isEmpty()) {
      return Long.toString(keys.put(Text.bytes(key), value, ttl()));
    }
    Outcome<byte[]> outcome = keys.putIf(Text.bytes(key), condition.get(), value, ttl());
    if (outcome instanceof Outcome.Applied<byte[]> applied) {
      return Long.toString(applied.entry().version());
    }
    OptionalLong current = ((Outcome.Rejected<byte[]>) outcome).currentVersion();
    String state = current.isPresent() ? "exists at version " + current.getAsLong() : "is missing";
    throw new Failure(Exit.CONDITION_NOT_MET, "not written: " + Text.quoted(key) + " " + state);
  }
}
