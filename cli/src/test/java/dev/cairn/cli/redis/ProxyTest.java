package dev.cairn.cli.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.Shell;
import dev.cairn.protocol.key.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the differential test cannot see: several clients, namespaces, limits and the socket. */
class ProxyTest extends OnOneCluster {
  private Resp redis;

  @BeforeEach
  void connect() {
    redis = client();
    redis.call("FLUSHALL");
  }

  @AfterEach
  void disconnect() {
    redis.close();
  }

  @Test
  void databasesAreNamespacesAndFlushesReachOnlyTheirOwn() {
    Shell chosen = shell.inNewNamespace("chosen");
    Shell spared = shell.inNewNamespace("spared");
    spared.run("put", "k", "kept").succeeds();

    assertThat(calls("SELECT 7", "SET k seven", "SELECT chosen", "SET k named", "SELECT nowhere"))
        .containsExactly("+OK", "+OK", "+OK", "+OK", "-ERR there is no namespace 'nowhere'");
    assertThat(shell.run("get", "k", "--namespace", "db7").succeeds()).isEqualTo("seven");
    assertThat(chosen.run("get", "k").succeeds()).isEqualTo("named");
    assertThat(calls("FLUSHALL", "GET k", "SELECT 7", "GET k", "SELECT spared", "GET k"))
        .containsExactly("+OK", "$nil", "+OK", "$nil", "+OK", "$kept");
  }

  @Test
  void onlySomeCommandsSpanSlots() {
    assertThat(
            calls(
                "MSET a 1 b 2",
                "MGET a b c",
                "RENAME a b",
                "SUNION a b",
                "MSETNX c 1 d 1",
                "MULTI",
                "INCR a",
                "INCR b",
                "EXEC",
                "DEL a b c"))
        .map(reply -> reply.split(" Keys", -1)[0])
        .containsExactly(
            "+OK",
            "*[$1, $2, $nil]",
            "-CROSSSLOT",
            "-CROSSSLOT",
            "-CROSSSLOT",
            "+OK",
            "+QUEUED",
            "+QUEUED",
            "-CROSSSLOT",
            ":2");
  }

  @Test
  void aWatchSeesAnotherClientsWrite() {
    calls("SET k 1", "WATCH k");
    shell.run("put", "k", "1").succeeds();

    assertThat(calls("MULTI", "INCR k", "EXEC", "GET k")).endsWith("*nil", "$1");
  }

  @Test
  void versionsAndBoundsGuardWrites() {
    String version = redis.call("EXSET k 5 WITHVERSION").substring(1);

    assertThat(
            calls(
                "EXGET k",
                "EXINCRBY k -6 MIN 0",
                "EXINCRBY k -5 MIN 0 VER " + version,
                "EXSET k 9 VER " + version,
                "EXSET gone 9 VER " + version,
                "EXSET k 9 NX",
                "EXINCRBY n -3 DEF 1 NONEGATIVE"))
        .containsExactly(
            "*[$5, :" + version + "]",
            "-ERR increment or decrement would overflow",
            ":0",
            "-ERR update version is stale",
            "-ERR update version is stale",
            "$nil",
            ":0");
    assertThat(
            calls(
                "CAS k 1 2",
                "CAS k 0 2 EXAT 4102444800",
                "EXPIRETIME k",
                "CAD k 0",
                "CAD k 2",
                "CAD k 2"))
        .containsExactly(":0", ":1", ":4102444800", ":0", ":1", ":-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ldb", "mdb"})
  void blockedPopsAreServedInTurnAndOneThatHasGoneTakesNothing(String engine) {
    shell.run("namespace", "create", engine, "--engine", engine).succeeds();
    redis.call("SELECT " + engine);
    List<Resp> waiting = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      Resp client = client();
      client.send("SELECT " + engine).send("BLPOP {q}other q 0").read();
      waiting.add(client);
      redis.call("DEL q"); // Once this is answered, so is the pop's first attempt.
    }
    waiting.remove(0).close();
    awaitClients(3);

    assertThat(redis.call("RPUSH q a b c")).isEqualTo(":3");
    assertThat(waiting)
        .map(client -> client.read().toString())
        .containsExactly("*[$q, $a]", "*[$q, $b]");
    assertThat(redis.call("LRANGE q 0 -1")).isEqualTo("*[$c]");
    waiting.forEach(Resp::close);
  }

  @Test
  void aScanGetsThroughManySlotsAndALargeOneOnAnyConnection() {
    List<String> keys =
        IntStream.range(0, 16_000).mapToObj(i -> (i % 2 == 0 ? "{one}" : "") + i).toList();
    redis.call("MSET " + String.join(" v ", keys) + " v");
    List<String> seen = new ArrayList<>();
    String cursor = "0";
    do {
      try (Resp other = client()) {
        List<Resp.Value> page = other.send("SCAN " + cursor + " COUNT 200").read().elements();
        cursor = page.get(0).text();
        assertThat(page.get(1).elements())
            .hasSizeLessThan(1_500)
            .allSatisfy(key -> seen.add(key.text()));
      }
    } while (!cursor.equals("0"));

    assertThat(seen.stream().sorted()).containsExactlyElementsOf(keys.stream().sorted().toList());
    assertThat(redis.send("MGET " + String.join(" ", keys)).read().elements())
        .hasSameSizeAs(keys)
        .allMatch(value -> value.text().equals("v"));
    assertThat(redis.call("DBSIZE")).isEqualTo(":16000");
  }

  @Test
  void keysAndFieldsExpireWithNoWriteToMoveTheClock() {
    calls(
        "SET k v PX 300",
        "HSET h brief 1 lasting 2",
        "HPEXPIRE h 300 FIELDS 1 brief",
        "SADD s a",
        "PEXPIRE s 300");

    await()
        .untilAsserted(() ->
            assertThat(calls("PTTL k", "HLEN h", "SCARD s")).containsExactly(":-2", ":1", ":0"));
  }

  @Test
  void aReadOnlyOrFullNamespaceSaysSo() {
    shell.run("namespace", "create", "tight", "--quota", "1k").succeeds();
    assertThat(calls("SELECT tight", "RPUSH k a", "RPUSH k " + "x".repeat(2_000)))
        .last()
        .asString()
        .startsWith("-OOM");
    shell.run("namespace", "set", "tight", "--read-only").succeeds();

    assertThat(calls("LPOP k", "MULTI", "LLEN k", "EXEC"))
        .containsExactly(
            "-READONLY the namespace is read-only, or is being restored",
            "+OK",
            "+QUEUED",
            "*[:1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"POST / HTTP/1.1", "GET /k HTTP/1.0", "SET k HTTP/1.1"})
  void anHttpRequestRunsNothing(String line) throws IOException {
    try (Resp browser = client()) {
      assertThat(browser.raw(line + "\r\nHost: localhost\r\n\r\nSET k v\r\n").rest()).isEmpty();
    }
    assertThat(redis.call("EXISTS k")).isEqualTo(":0");
  }

  @Test
  void aScriptThatClosesItsSideStillGetsItsReplies() throws IOException {
    redis.raw("set k 'a b'\nget k\n").flush().socket.shutdownOutput();

    assertThat(redis.socket.getInputStream().readAllBytes())
        .asString(UTF_8)
        .isEqualTo("+OK\r\n$3\r\na b\r\n");
  }

  @Test
  void limitsAreNamedAndTheConnectionGoesOn() {
    String largest = "x".repeat(Limits.MAX_VALUE_BYTES);

    assertThat(
            calls(
                "SET k " + largest + "x",
                "GET " + "k".repeat(9_000),
                "SET k " + largest,
                "APPEND k x",
                "MGET k k k k k",
                "MGET k k k k k other",
                "SETBIT b 4000000000 1",
                "STRLEN k"))
        .map(reply -> reply.replaceFirst("-ERR .*limit (is|of) (\\d+ .iB).*", "$2"))
        .containsExactly(
            "8 MiB", "8 KiB", "+OK", "8 MiB", "32 MiB", "32 MiB", "8 MiB", ":" + largest.length());
  }

  /** Together they ask for, or declare, several times the node's heap. */
  @Test
  void clientsThatNeverReadOrNeverFinishLeaveRoomForOthers() {
    redis.call("SET large " + "x".repeat(1 << 20));
    List<Resp> idle = Stream.generate(this::client).limit(104).toList();
    idle.subList(0, 4).forEach(client -> client.raw("GET large\r\n".repeat(1_000)).flush());
    idle.subList(4, 104).forEach(client -> client.raw("*2000000000\r\n$500000000\r\nabc").flush());

    await()
        .during(Duration.ofSeconds(1))
        .until(() -> redis.call("STRLEN large").equals(":1048576"));
    idle.forEach(Resp::close);
    awaitClients(1);
    IntStream.range(0, 150).forEach(_ -> redis.send("GET large"));
    assertThat(Stream.generate(() -> redis.read().text().length()).limit(150))
        .containsOnly(1 << 20);
  }

  private void awaitClients(int count) {
    await().until(() -> redis.call("INFO clients").contains("connected_clients:" + count + "\r\n"));
  }

  private Resp client() {
    return new Resp(cluster.resp(0));
  }

  private List<String> calls(String... commands) {
    Stream.of(commands).forEach(redis::send);
    return Stream.generate(() -> redis.read().toString()).limit(commands.length).toList();
  }
}
