package dev.cairn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.cli.admin.HotCommand;
import dev.cairn.cli.admin.InitCommand;
import dev.cairn.cli.admin.NamespaceCommand;
import dev.cairn.cli.admin.StatusCommand;
import dev.cairn.cli.admin.UpgradeCommand;
import dev.cairn.cli.admin.VerifyCommand;
import dev.cairn.cli.admin.VersionCommand;
import dev.cairn.cli.backup.BackupCommand;
import dev.cairn.cli.backup.RestoreCommand;
import dev.cairn.cli.bench.BenchCommand;
import dev.cairn.cli.demo.DemoCommand;
import dev.cairn.cli.keys.AppendCommand;
import dev.cairn.cli.keys.BatchCommand;
import dev.cairn.cli.keys.DeleteCommand;
import dev.cairn.cli.keys.ExpireCommand;
import dev.cairn.cli.keys.GetCommand;
import dev.cairn.cli.keys.HideCommand;
import dev.cairn.cli.keys.IncrementCommand;
import dev.cairn.cli.keys.InvalidateCommand;
import dev.cairn.cli.keys.LockCommand;
import dev.cairn.cli.keys.PutCommand;
import dev.cairn.cli.keys.ScanCommand;
import dev.cairn.cli.keys.SubCommands;
import dev.cairn.cli.keys.WatchCommand;
import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.placement.BalanceCommand;
import dev.cairn.cli.placement.ConfigCommand;
import dev.cairn.cli.placement.NodeCommand;
import dev.cairn.cli.placement.ShardCommand;
import dev.cairn.cli.security.CertCommand;
import dev.cairn.cli.security.UserCommand;
import dev.cairn.cli.server.ProxyCommand;
import dev.cairn.cli.server.RecoverCommand;
import dev.cairn.cli.server.ServerCommand;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.transfer.ExportCommand;
import dev.cairn.cli.transfer.ImportCommand;
import dev.cairn.cli.unit.UnitCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.security.Security;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/**
 * The {@code cairn} program. A command is a {@code Runnable} or {@code Callable} that is given the
 * {@link Terminal}. It is done if it returns, and {@link Failure#from} words whatever it throws.
 */
@Command(
    name = "cairn",
    description = "A sharded, replicated, linearizable key-value store.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "Exit codes:%n")
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  /** By name, so that a run need build no other than its own. */
  private static List<Map.Entry<String, Function<Terminal, Object>>> commands() {
    return List.of(
        Map.entry("demo", DemoCommand::new),
        Map.entry("server", ServerCommand::withFlags),
        Map.entry("proxy", ProxyCommand::new),
        Map.entry("init", InitCommand::new),
        Map.entry("status", StatusCommand::new),
        Map.entry("get", GetCommand::new),
        Map.entry("put", PutCommand::new),
        Map.entry("del", DeleteCommand::new),
        Map.entry("incr", IncrementCommand::new),
        Map.entry("expire", ExpireCommand::new),
        Map.entry("append", AppendCommand::new),
        Map.entry("hide", HideCommand::new),
        Map.entry("invalidate", InvalidateCommand::new),
        Map.entry("scan", ScanCommand::new),
        Map.entry("sub", SubCommands::of),
        Map.entry("batch", BatchCommand::new),
        Map.entry("lock", LockCommand::new),
        Map.entry("watch", WatchCommand::new),
        Map.entry("import", ImportCommand::new),
        Map.entry("export", ExportCommand::new),
        Map.entry("namespace", NamespaceCommand::new),
        Map.entry("node", NodeCommand::new),
        Map.entry("shard", ShardCommand::new),
        Map.entry("balance", BalanceCommand::new),
        Map.entry("config", ConfigCommand::new),
        Map.entry("unit", UnitCommand::new),
        Map.entry("hot", HotCommand::new),
        Map.entry("verify", VerifyCommand::new),
        Map.entry("backup", BackupCommand::new),
        Map.entry("restore", RestoreCommand::new),
        Map.entry("recover", RecoverCommand::new),
        Map.entry("upgrade", UpgradeCommand::new),
        Map.entry("cert", CertCommand::new),
        Map.entry("user", UserCommand::new),
        Map.entry("bench", BenchCommand::new),
        Map.entry("version", VersionCommand::new),
        Map.entry("completion", CompletionCommand::new));
  }

  public static void main(String[] args) {
    if (args.length == 0 || !args[0].equals("server")) {
      // Only a node logs, and starting Logback would take longer than most commands do.
      System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
      System.setProperty("slf4j.internal.verbosity", "WARN");
    }
    // A host that has moved is found at the next attempt to connect.
    Security.setProperty("networkaddress.cache.ttl", "0");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    System.exit(run(Terminal.system(), args));
  }

  /** Runs one command, and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    try {
      try {
        execute(terminal, args);
      } finally {
        terminal.flush();
      }
      return Exit.DONE.code();
    } catch (RuntimeException | OutOfMemoryError e) {
      Failure failure = explain(e);
      terminal.report(failure);
      return failure.exit().code();
    }
  }

  private static void execute(Terminal terminal, String[] args) {
    // The JVM has already replaced such bytes, so going on would store something else.
    if (Arrays.stream(args).anyMatch(arg -> arg.indexOf('\uFFFD') >= 0)) {
      throw new Failure(
          Exit.BAD_INPUT,
          "an argument is not valid text; give other bytes on stdin with '-', or to 'cairn import'");
    }
    StringWriter help = new StringWriter();
    ParseResult parsed =
        parser(terminal, args).setOut(new PrintWriter(help)).parseArgs(withHelpAsOption(args));
    new CommandLine.RunLast().execute(parsed);
    help.toString().lines().forEach(terminal::println);
  }

  /** "cairn" alone and "cairn help put" ask for help too. */
  private static String[] withHelpAsOption(String[] args) {
    return args.length == 0 || args[0].equals("help")
        ? Stream.concat(Arrays.stream(args).skip(1), Stream.of("--help")).toArray(String[]::new)
        : args;
  }

  private static CommandLine parser(Terminal terminal, String[] args) {
    CommandLine parser = new CommandLine(new Main());
    var all = commands();
    var named =
        all.stream()
            .filter(command ->
                args.length > 0
                    && args[0].equals(command.getKey())
                    && !args[0].equals("completion"))
            .toList();
    (named.isEmpty() ? all : named)
        .forEach(
            command -> parser.addSubcommand(command.getKey(), command.getValue().apply(terminal)));

    Map<String, String> exits = new LinkedHashMap<>();
    for (Exit exit : Exit.values()) {
      exits.put(Integer.toString(exit.code()), exit.meaning());
    }
    parser.getCommandSpec().usageMessage().exitCodeList(exits);

    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
        .registerConverter(Duration.class, Units::duration)
        .setDefaultValueProvider(argument ->
            argument instanceof OptionSpec option
                    && !option.command().name().equals("server")
                    && ClusterOptions.VARIABLES.containsKey(option.longestName())
                ? terminal.environment().get(ClusterOptions.VARIABLES.get(option.longestName()))
                : null);
  }

  private static Failure explain(Throwable error) {
    if (error instanceof ParameterException misuse) {
      return Misuse.explain(misuse);
    }
    return Failure.from(
        error instanceof ExecutionException ? requireNonNullElse(error.getCause(), error) : error);
  }
}
