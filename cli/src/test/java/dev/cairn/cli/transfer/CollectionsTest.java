package dev.cairn.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.Run;
import dev.cairn.cli.Shell;
import dev.cairn.cli.redis.RedisServer;
import dev.cairn.cli.redis.Resp;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Change;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Scored;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import dev.cairn.protocol.key.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lists, sets and sorted sets, from Java, in files, and from a Redis server. */
class CollectionsTest extends OnOneCluster {
  private static final String LINES =
      """
      {"key":"l","type":"list","index":0,"value":"b"}
      {"key":"l","type":"list","index":1,"valueBase64":"/w=="}
      {"key":"l","type":"list","index":2,"value":"b"}
      {"key":"l","type":"list","expiresAt":"2999-01-31T12:00:00Z"}
      {"key":"s","type":"set","value":""}
      {"key":"z","type":"zset","value":"a","score":-1.5}
      {"key":"z","type":"zset","value":"b","score":"Infinity"}
      {"key":"h","type":"hash","subKey":"f","value":"v"}
      {"key":"v","value":"plain"}
      """;

  @Test
  void everyTypeComesBackEqualHoweverOftenItIsImported() {
    Shell typed = shell.inNewNamespace("typed");
    IntStream.range(0, 2).forEach(_ -> typed.pipe(LINES.getBytes(UTF_8), "import", "-").succeeds());

    assertThat(typed.run("export").succeeds().lines())
        .containsExactlyInAnyOrderElementsOf(LINES.lines().toList());
    assertThat(typed.run("scan").succeeds()).contains("l\t(list)", "z\t(zset)");
    typed.run("get", "l").fails(2, "holds a list");
  }

  @Test
  void anImportThatDeletesAListAndCannotRefillItSaysSo() {
    Shell small = shell.inNewNamespace("small");
    shell.run("namespace", "set", "small", "--quota", "1k").succeeds();
    byte[] line =
        "{\"key\":\"l\",\"type\":\"list\",\"index\":0,\"value\":\"%s\"}"
            .formatted("x".repeat(2_000))
            .getBytes(UTF_8);
    small.pipe(line, "import", "-").fails(5, "quota");

    small.run("put", "l", "old").succeeds();
    small.pipe(line, "import", "-").fails(6, "began to replace the key of line 1");
  }

  @Test
  void streamsGetThroughManyPagesAndHugeElements() {
    try (Cairn cairn = Cairn.connect(cluster.addresses())) {
      Namespace<String, String> data = cairn.namespace("default");
      List<String> many = IntStream.range(10_000, 12_500).mapToObj(Integer::toString).toList();
      data.list("list").addAll(many);
      data.set("set").addAll(many);
      data.sortedSet("sorted")
          .putAll(many.stream().collect(toMap(identity(), member -> -Double.parseDouble(member))));
      IntStream.range(0, 5)
          .forEach(_ -> data.list("huge").addLast("x".repeat(Limits.MAX_VALUE_BYTES)));

      assertThat(data.list("list").stream()).isEqualTo(many);
      assertThat(data.set("set").stream()).isEqualTo(many);
      assertThat(data.sortedSet("sorted").stream().map(Scored::member)).isEqualTo(many);
      assertThat(data.list("huge").stream().map(String::length)).hasSize(5);
      assertThatThrownBy(() -> data.set("list").add("x"))
          .isInstanceOf(CairnException.class)
          .hasMessage("the key holds another type");
    }
  }

  @Test
  void aWatchHearsThatACollectionHasChanged() {
    try (Cairn cairn = Cairn.connect(cluster.addresses())) {
      cairn
          .admin()
          .createNamespace("watched", NamespaceOptions.none().changes(Duration.ofHours(1)));
      Namespace<String, String> data = cairn.namespace("watched");
      try (Watch<String, String> watch = data.watch(Watched.key("k"))) {
        data.list("k").addAll(List.of("a", "b"));
        data.list("k").trim(1, 0);

        assertThat(List.of(watch.take().type(), watch.take().type()))
            .containsExactly(Change.Type.CHANGE, Change.Type.DELETE);
      }
    }
  }

  @Test
  @Tag("native")
  void aLiveRedisIsCopiedWithItsLivesAndWhatCannotBeIsNamed(@TempDir Path directory)
      throws IOException {
    Shell copy = shell.inNewNamespace("copy");
    try (RedisServer server = RedisServer.start("redis-server", directory);
        Resp source = new Resp(server.address());
        Resp target = new Resp(cluster.resp(0))) {
      String many = IntStream.range(0, 1_200).mapToObj(i -> i + " m" + i).collect(joining(" "));
      Stream.of(
              "SELECT 2",
              "MSET " + many,
              "RPUSH l " + many,
              "SADD s " + many,
              "ZADD z " + many,
              "HSET h " + many,
              "EXPIRE z 1000",
              "SET t v EX 1000",
              "XADD stream * f v")
          .forEach(source::call);
      Path password = Files.writeString(directory.resolve("password"), "\uFEFFsecret\r\n");
      source.call("CONFIG SET requirepass secret");
      Stream.of("SELECT copy", "SADD s stale", "SET l stale").forEach(target::call);

      copy.run("import", "--from-redis", server.address().toString()).fails(1, "NOAUTH");
      Run run =
          copy.run(
              "import",
              "--from-redis",
              server.address().toString(),
              "--redis-db",
              "2",
              "--redis-password-file",
              password.toString());

      run.fails(1, "left out 1 key: 'stream', as it is a stream");
      assertThat(run.out()).isEqualTo("imported 1,205 keys\n");
      for (String read :
          List.of(
              "LRANGE l 0 -1",
              "SORT s ALPHA",
              "ZRANGE z 0 -1 WITHSCORES",
              "HLEN h",
              "HGET h 1199",
              "MGET 0 1199 t",
              "TTL l")) {
        assertThat(target.call(read)).as(read).isEqualTo(source.call(read));
      }
      assertThat(List.of(target.call("TTL z"), target.call("TTL t")))
          .allMatch(ttl -> ttl.matches(":(9\\d\\d|1000)"));
    }
  }
}
