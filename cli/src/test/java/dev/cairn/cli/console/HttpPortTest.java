package dev.cairn.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.Shell;
import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Text;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpPortTest {
  private LocalCluster cluster;
  private Shell shell;

  @BeforeAll
  void start(@TempDir Path directory) {
    cluster =
        TestNodes.builder(directory, 2, 1)
            .environment(node ->
                node == 0 ? Map.of("CAIRN_SET", "balance=off") : Map.of("CAIRN_SLOW_LOG", "0ms"))
            .build();
    cluster.start(0);
    await()
        .atMost(Duration.ofSeconds(30))
        .ignoreExceptions()
        .until(() -> get(0, "/health").startsWith("HTTP/1.1 200"));
    await()
        .ignoreExceptions()
        .untilAsserted(() ->
            assertThat(get(0, "/ready"))
                .as("with no cluster")
                .startsWith("HTTP/1.1 503")
                .endsWith("\r\n\r\nnot ready\n"));
    cluster.start(1);
    cluster.awaitHealthy();
    shell = new Shell(cluster.addresses());
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void onlyTheProbesAnswerToAForeignNameAndNothingToAWrite() throws IOException {
    for (String path : List.of("/", "/metrics", "/api/cluster", "/api/hot")) {
      for (String host : List.of("evil.example", "127.0.0.1.evil.example", "192.0.2.1:7500", "")) {
        assertThat(ask(0, "GET", path, host)).as(host + path).startsWith("HTTP/1.1 421");
      }
      assertThat(ask(0, "GET", path, "LOCALHOST:1234"))
          .startsWith("HTTP/1.1 200")
          .contains("default-src 'none'");
      assertThat(ask(0, "POST", path, "localhost")).startsWith("HTTP/1.1 405");
    }
    assertThat(ask(0, "GET", "/ready", "evil.example")).endsWith("\r\n\r\nok\n");
    assertThat(get(0, "/../../../../logback.xml")).startsWith("HTTP/1.1 404");
  }

  @Test
  void operationsAreCountedByCommandAndNamespaceUntilThatIsDropped() throws IOException {
    leadOn(1);
    Shell counted = shell.inNewNamespace("counted");
    Stream.of("put k v", "get k", "get k", "append k v")
        .forEach(command -> counted.run(command.split(" ", -1)).succeeds());
    try (Jedis redis = new Jedis(cluster.resp(1).host(), cluster.resp(1).port(), 30_000)) {
      redis.sendCommand(() -> Text.bytes("SELECT"), "counted");
      redis.append("k", "v");
      redis.zadd("z", 1, "m");
    }

    assertThat(
            get(0, "/metrics")
                .lines()
                .filter(line -> line.matches("cairn_operation_seconds_count.*counted.*"))
                .map(line -> line.replaceAll(".*command=\"(\\w+).* ", "$1 ")))
        .containsExactlyInAnyOrder("put 1", "get 2", "append 2", "zadd 1");
    assertThat(get(0, "/metrics"))
        .containsPattern("\ncairn_cache_hits_total [1-9]")
        .containsPattern("\ncairn_fsync_seconds_count [1-9]");
    shell.run("namespace", "drop", "counted", "--yes").succeeds();
    assertThat(get(0, "/metrics")).doesNotContain("\"counted\"");
  }

  @Test
  void aSlowOperationIsLoggedWithoutItsKey() throws IOException {
    leadOn(2);
    shell.run("put", "session-token", "v").succeeds();

    await()
        .untilAsserted(() ->
            assertThat(Files.readString(cluster.logFile(1)))
                .containsPattern("WARN  slow: \\d+ ms for \\w+ in slot \\d+ of namespace")
                .doesNotContain("session-token"));
    assertThat(get(1, "/metrics")).containsPattern("\ncairn_slow_operations_total [1-9]");
  }

  @Test
  void theDashboardTheRulesAndTheManualNameOnlyMetricsThatThereAre() throws IOException {
    leadOn(1);
    shell.run("put", "k", "v").succeeds();
    String metrics =
        get(0, "/metrics")
            + " cairn_certificate_expiry_seconds cairn_link_lag_seconds cairn_hot_keys";

    for (String file :
        List.of(
            "src/dist/share/grafana.json", "src/dist/share/alerts.yml", "../docs/monitoring.md")) {
      assertThat(
              Pattern.compile("(cairn|jvm)_\\w+")
                  .matcher(Files.readString(Path.of(file)))
                  .results()
                  .map(MatchResult::group))
          .as(file)
          .isNotEmpty()
          .allMatch(metrics::contains);
    }
  }

  private void leadOn(int node) {
    shell.run("shard", "transfer-leader", "1", "--to", "" + node).succeeds();
  }

  private String get(int node, String path) throws IOException {
    return ask(node, "GET", path, cluster.http(node).toString());
  }

  private String ask(int node, String method, String path, String host) throws IOException {
    try (Socket socket = new Socket(cluster.http(node).host(), cluster.http(node).port())) {
      socket.setSoTimeout(30_000);
      socket
          .getOutputStream()
          .write(
              Text.bytes(
                  method
                      + " "
                      + path
                      + " HTTP/1.1\r\nHost: "
                      + host
                      + "\r\nConnection: close\r\n\r\n"));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
