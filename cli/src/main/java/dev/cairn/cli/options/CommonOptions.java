package dev.cairn.cli.options;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options of every command. */
public class CommonOptions {
  @Option(
      names = {"-y", "--yes"},
      description = "Answer yes to any question.")
  boolean yes;

  /** Returns only if the user agrees. */
  public void confirm(Terminal terminal, String question) {
    if (!yes
        && !Set.of("y", "yes")
            .contains(terminal.ask(question + " [y/N] ").toLowerCase(Locale.ROOT))) {
      throw new Failure(Exit.FAILED, "nothing was changed; answer yes, or add --yes");
    }
  }
}
