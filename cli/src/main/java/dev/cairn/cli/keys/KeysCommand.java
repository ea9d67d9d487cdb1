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
import java.time.Instant;
import picocli.CommandLine.Mixin;

/** A command on the keys of one namespace. */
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

  final Failure notFound(String key) {
    return new Failure(
        Exit.NOT_FOUND,
        "there is no key " + Text.quoted(key) + " in namespace '" + options.namespace() + "'");
  }

  /** The version is a string because many readers of JSON round numbers past 2^53. */
  static Json describe(byte[] key, Entry<byte[]> entry) {
    return new Json()
        .withBytes("key", key)
        .withBytes("value", entry.value())
        .with("version", Long.toString(entry.version()))
        .with("expiresAt", entry.expiresAt().map(Instant::toString).orElse(null));
  }
}
