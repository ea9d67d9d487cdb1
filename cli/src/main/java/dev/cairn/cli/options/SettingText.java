package dev.cairn.cli.options;

import static java.util.stream.Collectors.toMap;

import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.cluster.ClusterSetting;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The cluster's settings as users write them. */
public final class SettingText {
  private SettingText() {}

  public static ClusterSetting named(String name) {
    Map<String, ClusterSetting> known =
        Stream.of(ClusterSetting.values()).collect(toMap(Text::word, setting -> setting));
    return Optional.ofNullable(known.get(name))
        .orElseThrow(
            () -> new IllegalArgumentException(Spelling.unknown("setting", name, known.keySet())));
  }

  /** Parses {@code name=value} pairs, separated by commas. */
  public static Map<ClusterSetting, Long> parseAll(String text) {
    Map<ClusterSetting, Long> settings = new EnumMap<>(ClusterSetting.class);
    for (String pair : text.split(",", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException(Text.quoted(pair) + " is not like replicas=5");
      }
      ClusterSetting setting = named(parts[0].strip());
      settings.put(setting, parse(setting, parts[1].strip()));
    }
    return settings;
  }

  public static long parse(ClusterSetting setting, String text) {
    long value =
        switch (setting.unit()) {
          case COUNT -> text.matches("[0-9]{1,9}") ? Long.parseLong(text) : -1;
          case MILLIS -> Units.duration(text).toMillis();
          case BYTES -> Units.bytes(text);
          case SWITCH -> List.of("off", "on").indexOf(text);
        };
    if (!setting.allows(value)) {
      throw new IllegalArgumentException(
          (setting.unit() == ClusterSetting.Unit.SWITCH
                  ? "%s is %s or %s, not %s"
                  : "%s lies between %s and %s, and %s does not")
              .formatted(
                  Text.word(setting),
                  format(setting, setting.min()),
                  format(setting, setting.max()),
                  Text.quoted(text)));
    }
    return value;
  }

  public static String format(ClusterSetting setting, long value) {
    return switch (setting.unit()) {
      case COUNT -> Long.toString(value);
      case MILLIS -> Units.format(Duration.ofMillis(value));
      case BYTES -> Units.formatBytes(value);
      case SWITCH -> value == 0 ? "off" : "on";
    };
  }
}
