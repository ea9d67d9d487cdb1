package dev.cairn.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.Jvm;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.demo.Ports;
import dev.cairn.consensus.disk.DurableFile;
import dev.cairn.pd.formation.Identity;
import dev.cairn.protocol.wire.MessageType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerCommandTest {
  private static LocalCluster cluster;

  @TempDir Path empty;

  @BeforeAll
  static void start(@TempDir Path directory) {
    cluster = TestNodes.start(directory, 1);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aPortInUseIsOneLine() {
    server(empty, cluster.addresses()).fails(1, cluster.addresses(), "in use");
  }

  @Test
  void aDirectoryThatAnotherNodeHoldsIsOneLine() {
    server(cluster.dataDir(0), freeAddress()).fails(1, cluster.dataDir(0).toString());
  }

  @Test
  void aDirectoryOfOtherFilesIsLeftAlone() throws IOException {
    Path letter = Files.writeString(empty.resolve("letter.txt"), "Dear reader");

    server(empty, freeAddress()).fails(1, empty.toString());

    assertThat(empty.toFile().listFiles()).containsExactly(letter.toFile());
  }

  @Test
  void aFileIsNoDataDirectory() throws IOException {
    Path file = Files.writeString(empty.resolve("file"), "");

    server(file, freeAddress()).fails(1, file.toString());
  }

  @Test
  void aBadSettingIsRefusedBeforeAnythingIsCreated() {
    String[] args = {"server", "--data-dir", empty.toString(), "--listen", freeAddress()};

    Run.of(Map.of("CAIRN_CACHE_SIZE", "lots"), args).fails(2, "CAIRN_CACHE_SIZE: 'lots'");

    assertThat(empty).isEmptyDirectory();
  }

  @Test
  void aBudgetBeyondTheMachineIsRefused() {
    Run.of(
            Map.of("CAIRN_MEMORY", "9999g"),
            "server",
            "--data-dir",
            empty.toString(),
            "--listen",
            freeAddress())
        .fails(2, "CAIRN_MEMORY is 9999g");
  }

  @Test
  void aDirectoryOfANewerFormatIsRefused() {
    new DurableFile<>(empty.resolve("IDENTITY"), MessageType.of(Identity.class))
        .write(new Identity(2, 1, null));

    server(empty, freeAddress()).fails(1, "has format 2", "reads only format 1");
  }

  @Test
  void aNameThatHasMovedIsLookedUpAfresh() throws IOException {
    Path hosts = Files.writeString(empty.resolve("hosts"), "127.0.0.2 db\n");
    int port = cluster.address(0).port();
    Process status;
    try (ServerSocket former = new ServerSocket(port, 1, InetAddress.ofLiteral("127.0.0.2"))) {
      status =
          Jvm.cairn(
                  Jvm.CLASS_PATH,
                  List.of("-XX:TieredStopAtLevel=1", "-Djdk.net.hosts.file=" + hosts),
                  List.of(
                      "status", "--wait", "healthy", "--timeout", "20s", "--cluster", "db:" + port))
              .start();
      former.setSoTimeout(60_000);
      former.accept().close();
    }
    Files.writeString(hosts, "127.0.0.1 db\n");

    assertThat(status.onExit().join().exitValue())
        .as("within less than the 30 s for which Java keeps a name")
        .isZero();
  }

  @Test
  void sigtermEndsANodeThatThenRestartsWithItsData() {
    Shell shell = new Shell(cluster.addresses());
    shell.run("put", "kept", "v").succeeds();
    var exit = cluster.onExit(0);

    cluster.stop(0);
    cluster.start(0);
    cluster.awaitHealthy();

    assertThat(exit.join()).as("ended by SIGTERM, not killed for lingering").isEqualTo(128 + 15);
    assertThat(shell.run("get", "kept").succeeds()).isEqualTo("v");
  }

  private static Run server(Path dataDir, String listen) {
    return Run.of(Map.of(), "server", "--data-dir", dataDir.toString(), "--listen", listen);
  }

  private static String freeAddress() {
    return "127.0.0.1:" + Ports.free(1).get(0);
  }
}
