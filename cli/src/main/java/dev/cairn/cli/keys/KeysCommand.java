package dev.cairn.cli.keys;

import dev.cairn.cli.options.DataOptions;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.key.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** A command on the keys of one namespace, or on the sub-keys of one key. */
abstract class KeysCommand implements Runnable {
  final Terminal terminal;

  @Mixin DataOptions options;

  KeysCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  abstract void runOn(Namespace<byte[], byte[]> keys);

  @Override
  public final void run() {
    try (Cairn cairn = options.connect()) {
      runOn(options.open(cairn));
    }
  }

  /** Prints the result in the form that was asked for. */
  final void print(Object plain, Json json) {
    terminal.println(options.json() ? json : plain);
  }

  final void printEntry(Json name, Entry<byte[]> entry) {
    if (options.json()) {
      terminal.println(describe(name, entry));
    } else {
      terminal.printValue(entry.value());
    }
  }

  final void printRow(Json name, byte[] key, Entry<byte[]> entry) {
    if (options.json()) {
      terminal.println(describe(name, entry));
    } else {
      terminal.printPair(Text.of(key), Text.of(entry.value()));
    }
  }

  /** The argument's bytes, or for a dash those of stdin. */
  final byte[] valueOf(String argument) {
    if (!argument.equals("-")) {
      return Text.bytes(argument);
    }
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

  final Failure notFound(String key) {
    return new Failure(
        Exit.NOT_FOUND,
        "there is no key " + Text.quoted(key) + " in namespace '" + options.namespace() + "'");
  }

  static Failure notFound(String key, String subKey) {
    return new Failure(Exit.NOT_FOUND, Text.quoted(key) + " has no sub-key " + Text.quoted(subKey));
  }

  static Json name(String key) {
    return new Json().with("key", key);
  }

  /** The version is a string because many readers of JSON round numbers past 2^53. */
  static Json stamped(Json json, long version, Optional<Instant> expiresAt) {
    return json.with("version", Long.toString(version))
        .with("expiresAt", expiresAt.map(Instant::toString).orElse(null));
  }

  private static Json describe(Json name, Entry<byte[]> entry) {
    return stamped(name.withBytes("value", entry.value()), entry.version(), entry.expiresAt());
  }
}
