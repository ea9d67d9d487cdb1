package dev.cairn.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.demo.LocalCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the documents' {@code console} blocks in bash, against one cluster of three nodes. The lines
 * after a {@code $} line are what it must print, where {@code ...} stands for anything. Commands
 * that do not end, or that need other machines, belong in {@code sh} blocks.
 */
class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```");
  private static final Pattern STEP = Pattern.compile("(?m)^\\$ (.*)\n((?:(?!\\$ ).*\n)*)");
  private static final String LAUNCHER =
      """
      #!/bin/sh
      exec sh "$JAVA_SCRIPT" brief -XX:AOTCache="$JARS/classes.aot" -cp "$JARS/*" dev.cairn.cli.Main "$@"
      """;

  private static LocalCluster cluster;

  /** Another unit, which the examples call {@code $B}. */
  private static LocalCluster other;

  @TempDir Path home;

  private record Step(String command, String expected) {}

  @BeforeAll
  static void start(@TempDir Path directory) {
    other = TestNodes.describe(directory.resolve("other"), 1);
    other.startAll();
    cluster = TestNodes.start(directory, 3);
    other.awaitHealthy();
  }

  @AfterAll
  static void stop() {
    cluster.close();
    other.close();
  }

  static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesPrintWhatThePageShows(Path page) throws IOException, InterruptedException {
    Path launcher = Files.writeString(home.resolve("cairn"), LAUNCHER);
    assertThat(launcher.toFile().setExecutable(true)).isTrue();

    for (Step step : steps(Files.readString(page))) {
      assertThat(step.command()).doesNotContainPattern("cairn (demo|server)|^mvn ");
      Path output = home.resolve("output");
      int exit = run(step.command(), output);

      String printed = Files.readString(output).stripTrailing();
      assertThat(printed).as("%s: %s", page, step.command()).matches(pattern(step.expected()));
      assertThat(exit != 0)
          .as("%s: whether %s failed", page, step.command())
          .isEqualTo(step.expected().contains("cairn: "));
    }
  }

  private static List<Step> steps(String page) {
    return BLOCK
        .matcher(page)
        .results()
        .flatMap(block -> STEP.matcher(block.group(1)).results())
        .map(step -> new Step(step.group(1), step.group(2).stripTrailing()))
        .toList();
  }

  private static String pattern(String expected) {
    return Stream.of(expected.split("\\.\\.\\.", -1))
        .map(Pattern::quote)
        .collect(joining(".*", "(?s)", ""));
  }

  private int run(String command, Path output) throws IOException, InterruptedException {
    ProcessBuilder bash = new ProcessBuilder("bash", "-o", "pipefail", "-c", command);
    var environment = bash.environment();
    environment.put("PATH", home + File.pathSeparator + environment.get("PATH"));
    environment.put("CAIRN_CLUSTER", cluster.addresses());
    environment.put("B", other.addresses());
    environment.put("JARS", System.getProperty("cairn.jars"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put(
        "JAVA_SCRIPT",
        Path.of("src/main/resources/dev/cairn/cli/java.sh").toAbsolutePath().toString());
    Process process =
        bash.directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(90, SECONDS)).as("whether %s ended", command).isTrue();
      return process.exitValue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
