package dev.cairn.cli.admin;

import dev.cairn.cli.options.Units;
import dev.cairn.client.Admin;
import dev.cairn.client.NamespaceOptions;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings of a namespace. Those that are not given stay as they are. */
final class LimitOptions {
  @Option(
      names = "--quota",
      paramLabel = "SIZE",
      converter = Units.Size.class,
      description = "Of keys and values. 0b is none.")
  private @Nullable Long quota;

  @Option(
      names = "--max-ops",
      paramLabel = "N",
      description = "Operations a second. 0 is no limit.")
  private @Nullable Long maxOps;

  @Option(
      names = "--max-bytes",
      paramLabel = "SIZE",
      converter = Units.Size.class,
      description = "Written and read a second. 0b is no limit.")
  private @Nullable Long maxBytes;

  @Option(
      names = "--changes",
      paramLabel = "D",
      description = "Keep a change feed for so long. 0s is none.")
  private @Nullable Duration changes;

  @Option(
      names = "--read-only",
      negatable = true,
      description = "Refuse writes, or allow them again.")
  private @Nullable Boolean readOnly;

  @Option(
      names = "--max-staleness",
      paramLabel = "D",
      description = "Let copies answer gets that may be so old. 0s keeps gets linearizable.")
  private @Nullable Duration maxStaleness;

  @Option(
      names = "--local-cache",
      negatable = true,
      description = "Turn the Java clients' local caches on, or leave it to them.")
  private @Nullable Boolean localCache;

  @Option(
      names = "--tied-to",
      paramLabel = "NAME",
      description = "For a cache: remove each key that changes in that namespace. '' is none.")
  private @Nullable String tiedTo;

  boolean isEmpty() {
    return Stream.of(quota, maxOps, maxBytes, changes, readOnly, maxStaleness, localCache, tiedTo)
        .allMatch(Objects::isNull);
  }

  NamespaceOptions addTo(NamespaceOptions start, Admin admin) {
    NamespaceOptions options = quota == null ? start : start.quota(quota);
    options = maxOps == null ? options : options.maxOps(maxOps);
    options = maxBytes == null ? options : options.maxBytes(maxBytes);
    options = changes == null ? options : options.changes(changes);
    options = maxStaleness == null ? options : options.maxStaleness(maxStaleness);
    options = localCache == null ? options : options.localCache(localCache);
    options =
        tiedTo == null
            ? options
            : options.tiedTo(tiedTo.isEmpty() ? null : admin.namespace(tiedTo).info());
    return readOnly == null ? options : options.readOnly(readOnly);
  }
}
