package dev.cairn.cli.placement;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.SettingText;
import dev.cairn.cli.terminal.Json;
import dev.cairn.cli.terminal.Table;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterSetting;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "config",
    description = "Show and change the settings of the whole cluster.",
    synopsisSubcommandLabel = "COMMAND")
public final class ConfigCommand {
  private final Terminal terminal;

  public ConfigCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(name = "list", description = "List the settings.")
  void list(@Mixin ClusterOptions options) {
    Json json = new Json();
    Table table = new Table("NAME", "VALUE", "MEANING");
    fetch(options)
        .forEach((setting, value) -> {
          json.with(Text.word(setting), SettingText.format(setting, value));
          table.add(Text.word(setting), SettingText.format(setting, value), setting.meaning());
        });
    if (options.json()) {
      terminal.println(json);
    } else {
      table.print(terminal);
    }
  }

  @Command(name = "get", description = "Print one setting's value.")
  void get(@Parameters(paramLabel = "NAME") String name, @Mixin ClusterOptions options) {
    ClusterSetting setting = SettingText.named(name);
    String value = SettingText.format(setting, setting.in(fetch(options)));
    terminal.println(options.json() ? new Json().with(name, value) : value);
  }

  @Command(name = "set", description = "Change a setting. It takes effect at once.")
  void set(
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(paramLabel = "VALUE") String text,
      @Mixin ClusterOptions options) {
    ClusterSetting setting = SettingText.named(name);
    long value = SettingText.parse(setting, text);
    if ((setting == ClusterSetting.REPLICAS || setting == ClusterSetting.PD_REPLICAS)
        && value < setting.in(fetch(options))) {
      options.confirm(
          terminal,
          "Copies will be deleted"
              + (value < 3
                  ? ", and the loss of any one node will stop or destroy what it holds"
                  : "")
              + ". Go on?");
    }
    options.steer(placement -> placement.set(setting, value));
    String shown = SettingText.format(setting, value);
    terminal.println(options.json() ? new Json().with(name, shown) : name + " is " + shown);
  }

  private static Map<ClusterSetting, Long> fetch(ClusterOptions options) {
    try (Cairn cairn = options.connect()) {
      return cairn.admin().placement().settings();
    }
  }
}
