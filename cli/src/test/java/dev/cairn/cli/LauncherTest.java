package dev.cairn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real launcher in a toy checkout, where scripts play Maven and Java. */
class LauncherTest {
  private static final String MAVEN =
      """
      echo "Maven's chatter"
      test ! -e cli/src/main/broken || exit 1
      mkdir -p cli/target/quick/lib && touch cli/target/quick/cli.jar
      """;
  private static final String JAVA = "printf '%s\\n' \"pid=$$\" \"LC_ALL=$LC_ALL\" \"$@\"";

  @TempDir Path elsewhere;
  private Path checkout;
  private long pid;

  @BeforeEach
  void createCheckout() throws IOException {
    checkout = elsewhere.resolve("my checkout");
    for (String file :
        List.of(
            "cairn",
            "scripts/launch.sh",
            "pom.xml",
            "cli/pom.xml",
            "cli/src/main/resources/dev/cairn/cli/java.sh")) {
      Files.createDirectories(checkout.resolve(file).getParent());
      Files.copy(Path.of("..", file), checkout.resolve(file), COPY_ATTRIBUTES);
    }
    Files.createDirectories(elsewhere.resolve("bin"));
    script("mvn", MAVEN);
    script("java", JAVA);
  }

  @Test
  void itBecomesJavaAndKeepsTheBuildOffStdout() throws IOException {
    Run run = launch(Map.of(), "get", "two words", "*");

    assertThat(run.succeeds())
        .startsWith("pid=" + pid + "\n")
        .endsWith("dev.cairn.cli.Main\nget\ntwo words\n*\n");
    assertThat(run.err()).contains("Building");
  }

  @Test
  void itRebuildsOnlyAfterASourceIsAddedChangedOrDeleted() throws IOException {
    Path source = checkout.resolve("cli/src/main/A.java");
    launch(Map.of()).succeeds();
    assertThat(launch(Map.of()).err()).isEmpty();

    Files.writeString(source, "one");
    assertThat(launch(Map.of()).err()).contains("Building");
    Files.writeString(source, "two");
    assertThat(launch(Map.of()).err()).contains("Building");
    Files.delete(source);
    assertThat(launch(Map.of()).err()).contains("Building");
  }

  @Test
  void aFailedBuildRunsNothing() throws IOException {
    launch(Map.of()).succeeds();
    Files.writeString(checkout.resolve("cli/src/main/broken"), "");

    Run run = launch(Map.of());

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("Maven's chatter", "the build failed");
  }

  @Test
  void theUsersJvmOptionsWin() throws IOException {
    Run run =
        launch(
            Map.of(
                "CAIRN_JAVA_OPTS", "-XX:+UseG1GC -XX:TieredStopAtLevel=4 -Djava.library.path=mine"),
            "get");

    assertThat(run.succeeds().lines())
        .containsSubsequence("-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=4")
        .filteredOn(option -> option.endsWith("GC"))
        .containsExactly("-XX:+UseG1GC");
    assertThat(run.succeeds().lines())
        .filteredOn(option -> option.startsWith("-Djava.library.path"))
        .hasSize(2)
        .endsWith("-Djava.library.path=mine");
  }

  @Test
  void aNodeIsSizedFromItsBudget() throws IOException {
    assertThat(launch(Map.of("CAIRN_MEMORY", "8g"), "server").succeeds().lines())
        .contains("-XX:MaxRAM=8g", "-XX:MaxRAMPercentage=40");
    launch(Map.of("CAIRN_MEMORY", "100m"), "server").fails(2, "at least 1000m");
  }

  @Test
  void anAsciiLocaleIsWidenedToUtf8() throws IOException {
    assertThat(launch(Map.of("LC_ALL", "C")).succeeds()).contains("LC_ALL=C.UTF-8");
  }

  private void script(String name, String body) throws IOException {
    Path file = Files.writeString(elsewhere.resolve("bin").resolve(name), "#!/bin/sh\n" + body);
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private Run launch(Map<String, String> variables, String... args) throws IOException {
    ProcessBuilder launcher = new ProcessBuilder(checkout.resolve("cairn").toString());
    launcher.command().addAll(List.of(args));
    var environment = launcher.environment();
    environment.put("PATH", elsewhere.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    environment.put("JAVA_HOME", elsewhere.toString());
    environment.putAll(variables);
    Process process = launcher.directory(elsewhere.toFile()).start();
    pid = process.pid();
    byte[] out = process.getInputStream().readAllBytes();
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.onExit().join().exitValue(), out, err);
  }
}
