package dev.cairn.cli.redis;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.protocol.net.Address;
import dev.cairn.protocol.resp.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The same random commands get the same replies from Cairn as from Redis 7.4, which is the first
 * with expiring fields: from a recording, or with {@code -Dredis.server=PROGRAM} from a live one.
 * Adding {@code -Dredis.record} makes the recording anew.
 */
class DifferentialTest extends OnOneCluster {
  static final Path RESOURCES = Path.of("src/test/resources/dev/cairn/cli/redis");

  private static final int RECORDED_COMMANDS = 4_000;
  private static final int LIVE_COMMANDS = 5_000;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void repliesAreThoseThatRedisGave(int seed) throws IOException {
    Transcript own = Transcript.of(cluster.resp(0), seed, RECORDED_COMMANDS);

    assertThat(differences(own, Files.readAllLines(recording(seed)))).isEmpty();
  }

  @Test
  void theGrammarHasEveryCommandThatRedisShares() throws IOException {
    Grammar grammar = new Grammar(1);

    assertThat(
            Stream.generate(grammar::next)
                .limit(20_000)
                .flatMap(List::stream)
                .map(command -> command.get(0))
                .collect(toSet()))
        .containsAll(
            Stream.of(Verb.values())
                .filter(verb -> verb.group() != Verb.Group.TAIR_STRING)
                .map(Verb::name)
                .toList());
  }

  @Test
  @EnabledIfSystemProperty(named = "redis.server", matches = ".+")
  void repliesAreThoseOfALiveRedis(@TempDir Path directory) throws IOException {
    try (RedisServer redis = RedisServer.start(System.getProperty("redis.server"), directory)) {
      Address address = redis.address();
      for (int seed = 2; seed <= 3 && System.getProperty("redis.record") != null; seed++) {
        Files.write(recording(seed), Transcript.of(address, seed, RECORDED_COMMANDS).replies());
      }
      long first = Long.getLong("redis.seed", 10);
      List<String> found = new ArrayList<>();
      for (long seed = first; seed < first + Long.getLong("redis.seeds", 40); seed++) {
        for (String difference :
            differences(
                Transcript.of(cluster.resp(0), seed, LIVE_COMMANDS),
                Transcript.of(address, seed, LIVE_COMMANDS).replies())) {
          found.add("seed " + seed + ", " + difference + "\n");
        }
      }
      assertThat(found).isEmpty();
    }
  }

  private static Path recording(int seed) {
    return RESOURCES.resolve("replies-resp" + seed + ".txt");
  }

  /** The first few, as the rest mostly follow from them. */
  private static List<String> differences(Transcript own, List<String> expected) {
    assertThat(own.replies()).hasSameSizeAs(expected);
    return IntStream.range(0, expected.size())
        .filter(i -> !own.replies().get(i).equals(expected.get(i)))
        .limit(3)
        .mapToObj(i ->
            "command "
                + i
                + " "
                + own.commands().get(i)
                + ": Redis "
                + expected.get(i)
                + ", Cairn "
                + own.replies().get(i))
        .toList();
  }
}
