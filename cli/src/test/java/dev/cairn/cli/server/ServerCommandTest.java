package dev.cairn.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.demo.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
