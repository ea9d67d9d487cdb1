package dev.cairn.cli.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.protocol.net.Address;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.ScoredValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;

/** Redis's own clients, as they ship. */
class RedisClientsTest extends OnOneCluster {
  @TempDir Path files;

  @BeforeEach
  void empty() {
    shell.run("namespace", "clear", "default", "--yes").succeeds();
  }

  @ParameterizedTest
  @EnumSource(RedisProtocol.class)
  void jedis(RedisProtocol protocol) {
    try (Jedis redis =
        new Jedis(
            new HostAndPort(address().host(), address().port()),
            DefaultJedisClientConfig.builder().protocol(protocol).clientName("test").build())) {
      redis.hset("cart", Map.of("tea", "2"));
      redis.watch("cart");
      var transaction = redis.multi();
      transaction.hincrBy("cart", "tea", 1);
      transaction.zadd("{cart}log", 1.5, "tea");
      assertThat(transaction.exec()).containsExactly(3L, 1L);
      try (Pipeline pipeline = redis.pipelined()) {
        IntStream.range(0, 20_000).forEach(_ -> pipeline.incr("n"));
      }

      assertThat(redis.get("n")).isEqualTo("20000");
      assertThat(redis.hgetAll("cart")).isEqualTo(Map.of("tea", "3"));
      assertThat(redis.zrangeWithScores("{cart}log", 0, -1).get(0).getScore()).isEqualTo(1.5);
      assertThat(redis.clientGetname()).isEqualTo("test");
      assertThat(redis.commandInfo("mset")).containsKey("mset");
    }
  }

  @Test
  void lettuce() {
    try (RedisClient client = RedisClient.create("redis://" + address() + "/3");
        var connection = client.connect()) {
      var redis = connection.sync();
      redis.mset(Map.of("a", "1", "b", "2"));
      redis.zadd("z", 2.5, "m");

      assertThat(redis.bzpopmin(1, "z").getValue()).isEqualTo(ScoredValue.just(2.5, "m"));
      assertThat(ScanIterator.scan(redis).stream()).containsExactlyInAnyOrder("a", "b");
      assertThat(redis.configGet("databases")).containsEntry("databases", "16");
    }
  }

  @Test
  void springTemplateAndCache() {
    var connections =
        new LettuceConnectionFactory(
            new RedisStandaloneConfiguration(address().host(), address().port()));
    connections.start();
    try {
      StringRedisTemplate template = new StringRedisTemplate(connections);
      template.opsForList().rightPushAll("list", "a", "b");
      assertThat(template.opsForValue().setIfAbsent("lock", "me", Duration.ofMinutes(1))).isTrue();
      assertThat(template.getExpire("lock")).isBetween(30L, 60L);
      assertThat(template.opsForList().leftPop("list", Duration.ofSeconds(1))).isEqualTo("a");

      Cache cache =
          RedisCacheManager.builder(connections)
              .cacheDefaults(
                  RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofHours(1)))
              .build()
              .getCache("prices");
      assertThat(cache.get("tea", () -> 3)).isEqualTo(3);
      assertThat(cache.get("tea", () -> 4)).isEqualTo(3);
      cache.invalidate();
      assertThat(template.keys("*")).containsExactlyInAnyOrder("list", "lock");
    } finally {
      connections.destroy();
    }
  }

  @Test
  @Tag("native")
  void redisCliAndRedisBenchmark() throws Exception {
    String commands =
        IntStream.range(0, 500)
            .mapToObj(i -> "SET k" + i + " v\r\nRPUSH queue " + i + "\r\n")
            .collect(joining());

    assertThat(run("", "redis-cli", "readonly"))
        .as("which later ones send before --bigkeys")
        .contains("OK");
    assertThat(run(commands, "redis-cli", "--pipe")).contains("errors: 0, replies: 1000");
    assertThat(run("", "redis-cli", "--scan", "--pattern", "k1?").lines()).hasSize(10);
    assertThat(run("", "redis-cli", "--bigkeys")).contains("Sampled 501 keys", "has 500 items");
    assertThat(
            run(
                "",
                "redis-benchmark",
                "-q",
                "-n",
                "200",
                "-t",
                "ping,set,get,incr,lpush,rpush,lpop,rpop,sadd,hset,spop,zadd,zpopmin,lrange,mset"))
        .contains("MSET (10 keys): ")
        .doesNotContain("rror", "WARNING");
  }

  private Address address() {
    return cluster.resp(0);
  }

  private String run(String input, String program, String... arguments) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(program, "-h", address().host(), "-p", "" + address().port());
    command.command().addAll(List.of(arguments));
    Process process =
        command
            .redirectInput(Files.writeString(files.resolve("in"), input).toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
