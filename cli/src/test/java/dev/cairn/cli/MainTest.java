package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The program with no cluster to talk to. */
class MainTest {
  /** Bound but not listening, so that connections are refused and no one else takes the port. */
  private static Socket deadEnd;

  private static Shell shell;

  @BeforeAll
  static void holdPort() throws IOException {
    deadEnd = new Socket();
    deadEnd.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    shell = new Shell("127.0.0.1:" + deadEnd.getLocalPort());
  }

  @AfterAll
  static void releasePort() throws IOException {
    deadEnd.close();
  }

  @Test
  void withNoArgumentsItListsCommandsAndExitCodes() {
    assertThat(shell.run().succeeds()).contains("demo", "import", "6   outcome unknown");
  }

  @ParameterizedTest
  @ValueSource(strings = {"put --help", "help put", "put -h"})
  void aCommandExplainsItself(String line) {
    assertThat(shell.run(line.split(" ")).succeeds()).contains("Usage: cairn put", "--if-absent");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          stats                       | the nearest is 'status'
          namespace lsit              | the nearest is 'list'
          namespace                   | see 'cairn namespace --help'
          get k --namspace n          | the nearest is '--namespace'
          --output json status        | go after a command
          get                         | missing required parameter: 'KEY'
          get a b                     | 'b' is one argument too many
          put k v --ttl 10            | --ttl: '10' is not a duration like 500ms
          incr k --by many            | --by
          status --output xml         | --output
          status --cluster nowhere    | 'nowhere' is not an address
          get k --timeout 0s          | between 1 ms and a day
          import missing.jsonl        | cannot read missing.jsonl
          demo --nodes 0              | --nodes lies between 1 and
          demo --port 65535           | --port lies between 1 and 65333
          """)
  void misuseIsOneLineAndExitCode2(String line, String phrase) {
    Run run = shell.run(line.split(" "));

    run.fails(2, phrase);
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "get k",
        "put k v --yes",
        "del k",
        "incr k",
        "expire k 1s",
        "scan",
        "import -",
        "export",
        "status",
        "status --wait healthy --timeout 300ms",
        "init --timeout 300ms",
        "verify",
        "namespace list",
        "namespace create n"
      })
  void anUnreachableClusterIsNamedAndExitCode5(String line) {
    shell.run(line.split(" ")).fails(5, shell.addresses(), "cannot connect");
  }

  @Test
  void anErrorShowsControlCharactersAsText() {
    shell.run("\033[2J").fails(2, "'\\u001b[2J'");
  }

  @Test
  void anArgumentThatTheJvmCouldNotDecodeIsRefused() {
    shell.run("put", "caf\uFFFD", "v").fails(2, "not valid text");
  }
}
