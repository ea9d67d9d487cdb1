package dev.cairn.cli;

import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;

/** How the programs that measure and test Cairn start and end. */
public final class Program {
  private Program() {}

  /** Runs a command as this JVM's whole work. No process that it starts outlives it. */
  public static void run(Function<Terminal, ?> command, String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(Program::killDescendants));
    Terminal terminal = Terminal.system();
    int exitCode =
        new CommandLine(command.apply(terminal))
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(Duration.class, Units::duration)
            .setExecutionExceptionHandler((error, _, _) -> {
              Failure failure = Failure.from(error);
              terminal.report(failure);
              return failure.exit().code();
            })
            .execute(args);
    terminal.flush();
    System.exit(exitCode);
  }

  /** The command that runs a class in a new JVM, from this one's class path. */
  public static List<String> java(List<String> options, Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
    return command;
  }

  /** The top of the checkout, as the launcher gave it. */
  public static Path root() {
    return Path.of(System.getProperty("cairn.root"));
  }

  private static void killDescendants() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }
}
