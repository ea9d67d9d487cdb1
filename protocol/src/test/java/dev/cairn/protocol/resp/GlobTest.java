package dev.cairn.protocol.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class GlobTest {
  @Test
  void itMatchesAsTheSameRegularExpressionDoes() {
    Random random = new Random(1);
    Map<String, String> elements =
        new TreeMap<>(
            Map.of(
                "a", "a", "b", "b", "*", ".*", "?", ".", "[ab]", "[ab]", "[^a]", "[^a]", "[c-b]",
                "[bc]", "\\*", "\\*"));
    List<String> globs = List.copyOf(elements.keySet());
    for (int i = 0; i < 20_000; i++) {
      List<String> parts =
          random.ints(random.nextInt(6), 0, globs.size()).mapToObj(globs::get).toList();
      String text =
          random
              .ints(random.nextInt(7), 0, 4)
              .mapToObj(letter -> "" + "abc*".charAt(letter))
              .collect(joining());

      assertThat(new Glob(String.join("", parts).getBytes(UTF_8)).matches(text.getBytes(UTF_8)))
          .as("%s on %s", parts, text)
          .isEqualTo(text.matches(parts.stream().map(elements::get).collect(joining())));
    }
  }

  @Test
  void manyStarsDoNotTakeForEver() {
    assertThat(
            new Glob(("a*".repeat(100) + "b").getBytes(UTF_8))
                .matches("a".repeat(5_000).getBytes(UTF_8)))
        .isFalse();
  }
}
