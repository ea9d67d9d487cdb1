package dev.cairn.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChaosTest {
  private static final String WRITTEN =
      """
      {"process":0,"type":"invoke","f":"write","key":"x","value":"1"}
      {"process":0,"type":"ok","f":"write","key":"x","value":"1"}
      """;
  private static final String STALE_READ =
      """
      {"process":1,"type":"invoke","f":"read","key":"x","value":null,"extra":1}
      {"process":1,"type":"ok","f":"read","key":"x","value":null}
      """;

  @TempDir Path directory;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @Test
  void aHistoryAsWindowsSavesItIsValid() throws IOException {
    assertThat(check("\uFEFF" + WRITTEN.replace("\n", "\r\n\r\n"))).isZero();
    assertThat(out.toString(UTF_8)).endsWith("0.jsonl: valid\n");
  }

  @Test
  void theWorstVerdictGivesTheExitCodeAndAViolationItsTimeline() throws IOException {
    assertThat(check(WRITTEN, WRITTEN + STALE_READ, "")).isEqualTo(1);
    assertThat(out.toString(UTF_8).lines().map(line -> line.replaceAll(".*: ", "")))
        .containsExactly("valid", "invalid", "undecided");
    assertThat(err.toString(UTF_8))
        .contains("[-]      write 1 (process 0)", "    [-]  read: absent (process 1)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{",
        "null",
        "{\"process\":0}",
        "{\"process\":5,\"type\":\"ok\",\"f\":\"read\",\"key\":\"x\"}"
      })
  void aBrokenLineIsNamedAndDoesNotPass(String line) throws IOException {
    assertThat(check(WRITTEN + line)).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("line 3");
  }

  private int check(String... histories) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String history : histories) {
      files.add(Files.writeString(directory.resolve(files.size() + ".jsonl"), history));
    }
    return new Chaos(new Terminal(InputStream.nullInputStream(), out, err, Map.of(), false, false))
        .check(files);
  }
}
