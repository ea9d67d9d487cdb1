package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Range;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which sub-keys. */
final class RangeOptions {
  @Option(names = "--prefix", paramLabel = "P", description = "Only those that start with this.")
  private String prefix = "";

  @Option(names = "--from", paramLabel = "SUB-KEY", description = "The lowest, included.")
  private String from = "";

  @Option(names = "--before", paramLabel = "SUB-KEY", description = "The upper end, not included.")
  private @Nullable String before;

  boolean isEverything() {
    return prefix.isEmpty() && from.isEmpty() && before == null;
  }

  Range<byte[]> range() {
    Range<byte[]> range = Range.prefix(Text.bytes(prefix)).from(Text.bytes(from));
    return before == null ? range : range.before(Text.bytes(before));
  }
}
