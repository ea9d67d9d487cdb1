package dev.cairn.cli;

import dev.cairn.cli.options.CommonOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Print the completion script for bash and zsh.")
final class CompletionCommand implements Runnable {
  private final Terminal terminal;

  @Mixin CommonOptions common;
  @Spec private CommandSpec spec;

  CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal.printValue(Text.bytes(AutoComplete.bash("cairn", spec.root().commandLine())));
  }
}
