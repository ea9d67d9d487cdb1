package dev.cairn.cli.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random commands from grammar.txt, whose replies do not depend on when they are sent. */
final class Grammar {
  private static final Pattern INNERMOST =
      Pattern.compile("\\[([^\\[\\](){}]*)]|\\(([^\\[\\](){}]*)\\)");
  private static final Pattern REPEATED = Pattern.compile("\\{([^{}]*)}");
  private static final List<String> JUNK =
      List.of("x", "", "-1", "0", "1.5", "9223372036854775808", "NX", "COUNT", "nan");
  private static final Set<String> FANNED_OUT =
      Set.of("MGET", "MSET", "DEL", "UNLINK", "EXISTS", "TOUCH");
  private static final Set<String> NOT_QUEUED =
      Set.of("KEYS", "DBSIZE", "RANDOMKEY", "SCAN", "SELECT", "EXEC", "DISCARD");

  /** The start of the year 2100. */
  static final long FAR_SECONDS = 4_102_444_800L;

  private final Map<String, List<String>> sets = new HashMap<>();
  private final List<String> templates = new ArrayList<>();
  private final Random random;
  private int times;

  Grammar(long seed) throws IOException {
    random = new Random(seed);
    for (String line : Files.readAllLines(DifferentialTest.RESOURCES.resolve("grammar.txt"))) {
      List<String> words = List.of(line.split(" ", -1));
      if (line.startsWith("<")) {
        sets.put(words.get(0), words.subList(2, words.size()));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        templates.add(line);
      }
    }
  }

  /** One command, or a transaction that may be watching a key. */
  List<List<String>> next() {
    if (random.nextInt(30) > 0) {
      List<String> command = command(false);
      return command.get(0).equals("WATCH")
          ? transaction(List.of(command, command(true), command(true)))
          : List.of(command);
    }
    return transaction(List.of());
  }

  private List<List<String>> transaction(List<List<String>> before) {
    List<List<String>> commands = new ArrayList<>(before);
    commands.add(List.of("MULTI"));
    IntStream.range(0, random.nextInt(5)).forEach(_ -> commands.add(command(true)));
    commands.add(List.of(random.nextInt(10) == 0 ? "DISCARD" : "EXEC"));
    return commands;
  }

  private List<String> command(boolean queued) {
    while (true) {
      String template = pick(templates);
      List<String> words = expand(template.replaceFirst("^! ", ""));
      if (!template.startsWith("!") && words.size() > 1 && random.nextInt(8) == 0) {
        garble(words);
      }
      if (isFair(words, queued)) {
        return words;
      }
    }
  }

  private List<String> expand(String template) {
    String text =
        REPEATED
            .matcher(template)
            .replaceAll(part -> (part.group(1) + " ").repeat(1 + random.nextInt(3)));
    while (INNERMOST.matcher(text).find()) {
      text =
          INNERMOST
              .matcher(text)
              .replaceAll(part ->
                  part.group(1) == null
                      ? pick(List.of(part.group(2).split("\\|", -1)))
                      : random.nextBoolean() ? part.group(1) : "");
    }
    return new ArrayList<>(Stream.of(text.strip().split(" +", -1)).map(this::fill).toList());
  }

  private String fill(String word) {
    return switch (word) {
      case "<seconds>" -> "" + seconds();
      case "<millis>" -> seconds() + "000";
      case "<second>" -> "" + (FAR_SECONDS + seconds());
      case "<milli>" -> (FAR_SECONDS + seconds()) + pick(List.of("000", "499", "500"));
      case "''" -> "";
      default -> sets.containsKey(word) ? fill(pick(sets.get(word))) : word.replace("~", "{t}");
    };
  }

  /**
   * Days ahead, and never within minutes of a recent one, so that GT and LT have one answer. What
   * is left of it always has as many digits.
   */
  private long seconds() {
    return 110_000 + 100 * (times++ * 7_919L % 8_009);
  }

  private void garble(List<String> words) {
    int at = random.nextInt(1, words.size());
    switch (random.nextInt(3)) {
      case 0 -> words.remove(at);
      case 1 -> words.add(at + 1, pick(JUNK));
      default -> words.set(at, pick(JUNK));
    }
  }

  /** Leaves out what is documented to differ, and what would wait for long. */
  private static boolean isFair(List<String> words, boolean queued) {
    String name = words.get(0);
    if (queued && NOT_QUEUED.contains(name)) {
      return false;
    }
    try {
      Statement statement =
          Statement.of(
              Verb.valueOf(name),
              words.stream().skip(1).map(word -> word.getBytes(ISO_8859_1)).toList());
      boolean inSlot =
          statement.keys().stream().allMatch(key -> new String(key, ISO_8859_1).startsWith("{t}"));
      boolean namesDatabase = name.equals("MOVE") || words.contains("DB");
      return (inSlot || (!queued && FANNED_OUT.contains(name)))
          && !(namesDatabase
              && (queued
                  || !Set.of("0", "1", "16")
                      .contains(
                          words.get(
                              Math.min(words.size() - 1, Math.max(2, words.indexOf("DB") + 1))))))
          && (!statement.verb().blocks() || statement.timeoutMillis() == 1);
    } catch (IllegalArgumentException notOfAShardOrWrong) {
      return true;
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
