package dev.cairn.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransferTest extends OnOneCluster {

  @TempDir Path files;

  @Test
  void manyKeysComeBackEqual() throws IOException {
    Shell many = shell.inNewNamespace("many");
    List<String> lines = IntStream.range(0, 40_000).mapToObj(i -> line("k" + i, "é" + i)).toList();
    Path in = Files.write(files.resolve("in.jsonl"), lines);
    Path out = files.resolve("out.jsonl");

    Run imported = many.onScreen("import", in.toString());
    Run exported = many.run("export", out.toString());

    assertThat(imported.succeeds()).isEqualTo("imported 40,000 rows\n");
    assertThat(imported.err()).contains("Importing", "100%");
    assertThat(exported.succeeds()).isEqualTo("exported 40,000 keys\n");
    assertThat(exported.err()).isEmpty();
    assertThat(Files.readAllLines(out)).hasSameSizeAs(lines);
    assertThat(Files.readString(out).lines().collect(toSet()).equals(Set.copyOf(lines))).isTrue();
  }

  @Test
  void bytesControlCharactersAndExpiriesSurvive() {
    Shell odd = shell.inNewNamespace("odd");
    String lines =
        """
        {"keyBase64":"/wA=","valueBase64":"gIE="}
        {"key":"","value":""}
        {"key":"a\\nb","value":"\\u001B\\u009b\\"\\\\"}
        {"key":"later","value":"v","expiresAt":"2999-01-31T12:00:00.250Z"}
        """;

    odd.pipe(lines.getBytes(UTF_8), "import", "-").succeeds();

    assertThat(odd.run("export").succeeds().lines())
        .containsExactlyInAnyOrderElementsOf(lines.lines().toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"T12:00Z", " 12:00:00+00", "T17:30:00+05:30", "T08:30:00.000-0330"})
  void anExpiryMayHaveAnyOffset(String time) {
    String line = "{\"key\":\"t\",\"value\":\"\",\"expiresAt\":\"2999-01-31" + time + "\"}";

    shell.pipe(bytes(List.of(line)), "import", "-").succeeds();

    assertThat(shell.run("get", "t", "--output", "json").succeeds())
        .contains("2999-01-31T12:00:00Z");
  }

  @Test
  void theBarClaimsNoTotalForStdin() {
    var stdin = new ByteArrayInputStream(bytes(List.of(line("piped", "v"))));

    Run run = Run.of(Map.of(), stdin, true, "import", "-", "--cluster", cluster.addresses());

    assertThat(run.succeeds()).isEqualTo("imported 1 row\n");
    assertThat(run.err()).contains("Importing").doesNotContain("100%");
  }

  @Test
  void theLastLineForAKeyWins() {
    List<String> lines = IntStream.range(0, 5_000).mapToObj(i -> line("same", "v" + i)).toList();

    shell.pipe(bytes(lines), "import", "-").succeeds();

    assertThat(shell.run("get", "same").succeeds()).isEqualTo("v4999");
  }

  @Test
  void aMalformedImportNamesItsLineAndSaysWhatWasWritten() {
    Shell broken = shell.inNewNamespace("broken");
    List<String> lines = List.of(line("a", "1"), "", line("b", "2"), "oops", line("c", "3"));

    broken.pipe(bytes(List.of("oops")), "import", "-").fails(2, "line 1", "nothing was written");
    broken.pipe(bytes(lines), "import", "-").fails(2, "line 4", "wrote the 2 rows before it");

    assertThat(broken.run("scan").succeeds().lines()).containsExactlyInAnyOrder("a\t1", "b\t2");
  }

  @Test
  void anImportThatLosesTheClusterSaysHowFarItGot() throws IOException {
    try (LocalCluster doomed = TestNodes.start(files, 1)) {
      Shell lost = new Shell(doomed.addresses());
      CompletableFuture<Run> importing;
      try (var feed = new PipedOutputStream()) {
        var stdin = new PipedInputStream(feed);
        importing =
            CompletableFuture.supplyAsync(
                () -> lost.pipe(stdin, "import", "-", "--timeout", "3s"),
                task -> new Thread(task).start());
        feed.write(bytes(List.of(line("a", "1"))));
        await().until(() -> lost.run("get", "a").exit() == 0);
        // The reply to a later write shows that the import has had its own.
        lost.run("put", "a", "2").succeeds();
        doomed.kill(0);
        feed.write(bytes(List.of(line("b", "2"))));
      }
      importing.join().fails(6, "wrote the 1 row before line 2");
    }
  }

  @Test
  void anExportThatCannotStartLeavesAnOlderFileAlone() throws IOException {
    Path older = Files.writeString(files.resolve("older.jsonl"), "kept");

    shell.run("export", older.toString(), "--namespace", "none").fails(3, "no namespace");
    shell.run("export", files.resolve("no/dir").toString()).fails(1, "no such file or directory");

    assertThat(older).hasContent("kept");
  }

  private static String line(String key, String value) {
    return "{\"key\":\"" + key + "\",\"value\":\"" + value + "\"}";
  }

  private static byte[] bytes(List<String> lines) {
    return (String.join("\n", lines) + "\n").getBytes(UTF_8);
  }
}
