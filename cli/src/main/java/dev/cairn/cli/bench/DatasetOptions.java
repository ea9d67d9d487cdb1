package dev.cairn.cli.bench;

import dev.cairn.cli.options.Units;
import picocli.CommandLine.Option;

/** The options that size a benchmark's data. */
public final class DatasetOptions {
  @Option(names = "--keys", paramLabel = "N", description = "Default: 100000.")
  private long keys = 100_000;

  @Option(
      names = "--value-size",
      paramLabel = "SIZE",
      converter = Units.Size.class,
      description = "From 16b to 1m. Default: 100b.")
  private long valueBytes = 100;

  public Dataset dataset() {
    return new Dataset(keys, valueBytes);
  }
}
