package dev.cairn.cli.transfer;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.resps.ScanResult;

/**
 * Gives the fields of Redis hashes their lives, which are asked for together for many first pages.
 */
final class RedisHashes {
  private final IdentityHashMap<byte[], Response<ScanResult<Map.Entry<byte[], byte[]>>>>
      firstPages = new IdentityHashMap<>();
  private final IdentityHashMap<byte[], Response<List<Long>>> firstLives = new IdentityHashMap<>();
  private final Jedis redis;
  private boolean hasFieldLives = true;
  private long livesAtMillis;

  RedisHashes(Jedis redis) {
    this.redis = redis;
  }

  /** Notes a first page that has been asked for, and gives it back. */
  Response<ScanResult<Map.Entry<byte[], byte[]>>> firstPage(
      byte[] key, Response<ScanResult<Map.Entry<byte[], byte[]>>> page) {
    firstPages.put(key, page);
    return page;
  }

  /** To be called once the first pages have come. */
  void askForFirstLives() {
    firstLives.clear();
    livesAtMillis = System.currentTimeMillis();
    try (Pipeline asked = redis.pipelined()) {
      firstPages.forEach((key, page) -> {
        try {
          if (hasFieldLives) {
            firstLives.put(key, asked.hpttl(key, names(page.get().getResult())));
          }
        } catch (JedisDataException noLongerAHash) {
          // Copying it says so.
        }
      });
    }
    firstPages.clear();
  }

  Stream<Row> rows(Row.Of of, List<Map.Entry<byte[], byte[]>> page) {
    Response<List<Long>> asked = firstLives.remove(of.key());
    long nowMillis = asked == null ? System.currentTimeMillis() : livesAtMillis;
    List<Long> lives =
        lives(page.size(), asked == null ? () -> redis.hpttl(of.key(), names(page)) : asked);
    return IntStream.range(0, page.size())
        .filter(i -> lives.get(i) != -2)
        .mapToObj(i ->
            of.subKey(
                page.get(i).getKey(), page.get(i).getValue(), Row.ttl(nowMillis, lives.get(i))));
  }

  /** Before Redis 7.4, fields do not expire. */
  private List<Long> lives(int fields, Supplier<List<Long>> asked) {
    try {
      if (hasFieldLives && fields > 0) {
        return asked.get();
      }
    } catch (JedisDataException e) {
      hasFieldLives = !String.valueOf(e.getMessage()).startsWith("ERR unknown command");
      if (hasFieldLives) {
        throw e;
      }
    }
    return Collections.nCopies(fields, -1L);
  }

  private static byte[][] names(List<Map.Entry<byte[], byte[]>> page) {
    return page.stream().map(Map.Entry::getKey).toArray(byte[][]::new);
  }
}
