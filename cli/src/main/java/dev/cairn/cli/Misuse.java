package dev.cairn.cli;

import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a command line that cannot be parsed as one line. */
final class Misuse {
  private Misuse() {}

  static Failure explain(ParameterException error) {
    CommandSpec command = error.getCommandLine().getCommandSpec();
    return new Failure(
        Exit.BAD_INPUT, cause(error, command) + "; see '" + command.qualifiedName() + " --help'");
  }

  private static String cause(ParameterException error, CommandSpec command) {
    if (error instanceof UnmatchedArgumentException extra && !extra.getUnmatched().isEmpty()) {
      String word = extra.getUnmatched().get(0);
      if (extra.isUnknownOption() && !command.subcommands().isEmpty()) {
        return "options such as " + Text.quoted(word) + " go after a command";
      }
      if (extra.isUnknownOption()) {
        return Spelling.unknown(
            "option",
            word.split("=", 2)[0],
            command.options().stream().map(OptionSpec::longestName).toList());
      }
      return command.subcommands().isEmpty()
          ? Text.quoted(word) + " is one argument too many"
          : Spelling.unknown("command", word, command.subcommands().keySet());
    }
    if (error.getCause() instanceof IllegalArgumentException refusal
        && error.getArgSpec() != null) {
      String name =
          error.getArgSpec() instanceof OptionSpec option
              ? option.longestName()
              : error.getArgSpec().paramLabel();
      return name + ": " + refusal.getMessage();
    }
    String message = String.valueOf(error.getMessage()).replaceFirst("^Error: ", "");
    return Character.toLowerCase(message.charAt(0)) + message.substring(1);
  }
}
