package dev.cairn.proxy.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.protocol.resp.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogTest {
  /** When this fails, its message has the table to paste. */
  @Test
  void theDocsListEveryCommand() throws IOException {
    String table =
        Stream.of(Verb.Group.values())
            .map(group ->
                "| "
                    + title(group)
                    + " | "
                    + Catalog.all().stream()
                        .filter(command -> command.group() == group)
                        .map(command -> "`" + command.name() + "`")
                        .collect(joining(" "))
                    + " |\n")
            .collect(joining("", "| Group | Commands |\n|---|---|\n", ""));

    assertThat(Files.readString(Path.of("../docs/redis.md")).contains(table))
        .as("docs/redis.md has%n%s", table)
        .isTrue();
  }

  private static String title(Verb.Group group) {
    String words =
        group == Verb.Group.PLAIN_SET
            ? "set"
            : group.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return group == Verb.Group.TAIR_STRING
        ? "TairString"
        : Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }
}
