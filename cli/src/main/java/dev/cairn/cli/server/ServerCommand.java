package dev.cairn.cli.server;

import com.sun.management.OperatingSystemMXBean;
import dev.cairn.cli.node.Node;
import dev.cairn.cli.options.CommonOptions;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "server",
    description = "Run one node until it is stopped.",
    footer = "A flag beats a variable such as CAIRN_CACHE_SIZE, which beats the file.")
public final class ServerCommand implements Callable<Void> {
  private final Terminal terminal;

  @Mixin CommonOptions common;
  @Spec private CommandSpec spec;

  private ServerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** The command, with a flag for each setting. */
  public static CommandSpec withFlags(Terminal terminal) {
    CommandSpec command = CommandSpec.forAnnotatedObject(new ServerCommand(terminal));
    for (Setting setting : Setting.values()) {
      command.addOption(setting.option());
    }
    return command;
  }

  @Override
  public Void call() throws IOException {
    Optional.ofNullable(terminal.environment().get("CAIRN_MEMORY"))
        .ifPresent(ServerCommand::checkBudget);
    Node node = Node.start(Configuration.of(new Settings(flags(), terminal.environment())));
    Runtime.getRuntime().addShutdownHook(new Thread(node::close, "cairn-stop"));
    throw new Failure(Exit.FAILED, String.valueOf(node.failure().join().getMessage()));
  }

  /** The launcher has sized the JVM from it already, whatever a container allows. */
  private static void checkBudget(String budget) {
    long limitBytes =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    if (Units.bytes(budget) > limitBytes) {
      throw new Failure(
          Exit.BAD_INPUT,
          "CAIRN_MEMORY is "
              + budget
              + ", and this machine or container has only "
              + Text.size(limitBytes));
    }
  }

  private Map<Setting, String> flags() {
    Map<Setting, String> flags = new EnumMap<>(Setting.class);
    for (Setting setting : Setting.values()) {
      Object value = spec.findOption(setting.flag()).getValue();
      if (value != null) {
        flags.put(setting, value.toString());
      }
    }
    return flags;
  }
}
