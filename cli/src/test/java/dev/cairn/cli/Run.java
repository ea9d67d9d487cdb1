package dev.cairn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Map;

/** What came of one command, run in this JVM. */
public record Run(int exit, byte[] bytes, String err) {
  public static Run of(Map<String, String> environment, String... args) {
    return of(environment, new ByteArrayInputStream(new byte[0]), false, args);
  }

  public static Run of(
      Map<String, String> environment, InputStream in, boolean onScreen, String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int exit = Main.run(new Terminal(in, out, err, environment, onScreen, onScreen), args);
    return new Run(exit, out.toByteArray(), err.toString(UTF_8));
  }

  public String out() {
    return new String(bytes, UTF_8);
  }

  /** Asserts success, and returns stdout. */
  public String succeeds() {
    assertThat(exit).as(err).isZero();
    return out();
  }

  /** Asserts the exit code, and that stderr is one line that holds these phrases. */
  public void fails(int expectedExit, String... phrases) {
    assertThat(err).startsWith("cairn: ").hasLineCount(1).contains(phrases);
    assertThat(exit).as(err).isEqualTo(expectedExit);
  }
}
