package dev.cairn.cli.demo;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  /** Below the ports that other tests pick, as it takes its neighbours too. */
  private final int port =
      Stream.generate(() -> ThreadLocalRandom.current().nextInt(8_000, 9_700))
          .filter(first ->
              IntStream.of(1, 2, 200, 201, 202).allMatch(more -> Ports.isFree(first + more)))
          .findFirst()
          .orElseThrow();

  private final Shell shell = new Shell("127.0.0.1:" + port);

  @TempDir Path temporary;
  @TempDir Path kept;
  private Process demo;

  @AfterEach
  void stop() {
    if (demo != null) {
      demo.destroy();
      demo.onExit().join();
    }
  }

  @Test
  void itServesThroughTheLossOfANodeAndLeavesNothingBehind() throws IOException {
    start();
    List<ProcessHandle> nodes = demo.children().toList();
    assertThat(nodes)
        .hasSize(3)
        .allMatch(node -> node.info().commandLine().orElseThrow().contains("-XX:MaxRAM=1200m"));
    assertThat(output())
        .contains("export CAIRN_CLUSTER=" + shell.addresses(), "put greeting hello");
    shell.run("put", "greeting", "hello").succeeds();

    long suggested = Long.parseLong(output().replaceFirst("(?s).*kill -9 (\\d+).*", "$1"));
    nodes.stream().filter(node -> node.pid() == suggested).forEach(ProcessHandle::destroyForcibly);
    await().until(() -> output().contains("To bring it back: cairn server --data-dir"));
    assertThat(shell.run("get", "greeting").succeeds()).isEqualTo("hello");

    stop();
    assertThat(nodes).noneMatch(ProcessHandle::isAlive);
    assertThat(temporary).isEmptyDirectory();
    assertThat(output()).containsOnlyOnce("has ended");
  }

  @Test
  void withADirectoryItKeepsItsData() throws IOException {
    String[] flags = {"--nodes", "1", "--dir", kept.resolve("my data").toString()};
    start(flags);
    shell.run("put", "greeting", "hello").succeeds();

    stop();
    start(flags);

    assertThat(shell.run("get", "greeting").succeeds()).isEqualTo("hello");
  }

  @Test
  void aPortInUseIsOneLine() throws IOException {
    try (var taken = new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
      Run.of(Map.of(), "demo", "--port", Integer.toString(port))
          .fails(1, "port " + taken.getLocalPort() + " is in use", "--port");
    }
  }

  private void start(String... flags) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("demo", "--port", Integer.toString(port)));
    arguments.addAll(List.of(flags));
    ProcessBuilder process =
        Jvm.cairn(
                Jvm.CLASS_PATH,
                List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporary),
                arguments)
            .redirectErrorStream(true)
            .redirectOutput(kept.resolve("output").toFile());
    process.environment().put("CAIRN_MEMORY", "1200m");
    demo = process.start();
    await().atMost(90, SECONDS).until(() -> !demo.isAlive() || output().contains("Ctrl-C"));
    assertThat(output()).contains("Cairn is ready");
  }

  private String output() throws IOException {
    return Files.readString(kept.resolve("output"));
  }
}
