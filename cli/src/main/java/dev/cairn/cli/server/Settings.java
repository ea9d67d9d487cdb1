package dev.cairn.cli.server;

import static java.util.stream.Collectors.toSet;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the user has set: a flag beats a variable, which beats the properties file. */
final class Settings {
  private static final Set<String> OTHER_VARIABLES =
      Stream.concat(
              ClusterOptions.VARIABLES.values().stream(),
              Stream.of("CAIRN_JAVA_OPTS", "CAIRN_MEMORY", "CAIRN_FENCING_TOKEN"))
          .filter(name -> !name.equals(Setting.CERTS.variable()))
          .collect(toSet());

  /** A value, and where a message should say that it came from. */
  private record Given(String text, String origin) {}

  private final Map<Setting, Given> given = new EnumMap<>(Setting.class);

  Settings(Map<Setting, String> flags, Map<String, String> environment) {
    flags.forEach((setting, text) -> given.put(setting, new Given(text, setting.flag())));
    environment.forEach((name, text) -> {
      if (name.startsWith(Setting.VARIABLE_PREFIX) && !OTHER_VARIABLES.contains(name)) {
        Setting setting = find(name, Setting::variable, "the environment");
        given.putIfAbsent(setting, new Given(text, name));
      }
    });
    get(Setting.CONFIG, Path::of).ifPresent(this::addFile);
  }

  /** The setting's value, if it has one. A parser refuses by {@code IllegalArgumentException}. */
  <T> Optional<T> get(Setting setting, Function<String, T> parser) {
    return Optional.ofNullable(given.get(setting))
        .map(value -> {
          try {
            return parser.apply(value.text());
          } catch (IllegalArgumentException e) {
            throw new Failure(Exit.BAD_INPUT, value.origin() + ": " + e.getMessage());
          }
        });
  }

  private void addFile(Path file) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
    } catch (CharacterCodingException e) {
      throw new Failure(Exit.BAD_INPUT, "cannot read " + file + ": save it as UTF-8");
    } catch (IOException e) {
      throw new Failure(Exit.BAD_INPUT, "cannot read " + file + ": " + Failure.reasonOf(e));
    }
    for (String key : properties.stringPropertyNames()) {
      given.putIfAbsent(
          find(key, Setting::key, file.toString()),
          new Given(properties.getProperty(key).strip(), key + " in " + file));
    }
  }

  private static Setting find(String name, Function<Setting, String> naming, String place) {
    List<Setting> all = List.of(Setting.values());
    List<String> known = all.stream().map(naming).toList();
    if (!known.contains(name)) {
      throw new Failure(Exit.BAD_INPUT, Spelling.unknown("setting", name, known) + " in " + place);
    }
    return all.get(known.indexOf(name));
  }
}
