package dev.cairn.cli.options;

import picocli.CommandLine.Option;

/** The options of every command. */
public class CommonOptions {
  @Option(
      names = {"-y", "--yes"},
      description = "Answer yes to any question.")
  boolean yes;
}
