package dev.cairn.cli.transfer;

import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.key.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/**
 * Reads a live Redis database as rows, a page at a time. Each key replaces the one of its name. The
 * types, lives and first pages of many keys are asked for together.
 */
final class RedisReader {
  private static final int PAGE = 500;
  private static final ScanParams PAGED = new ScanParams().count(PAGE);

  /** Values are fetched together until they have about this size. */
  private static final long MAX_FETCH_BYTES = 16 << 20;

  private static final int MAX_NAMED = 10;

  private record Listed(
      byte[] key,
      Response<String> type,
      Response<Long> lifeMillis,
      Response<Long> length,
      long atMillis) {}

  private final List<String> named = new ArrayList<>();

  private final Jedis redis;
  private final RedisHashes hashes;
  private final Consumer<Row> rows;

  private long copied;
  private long leftOut;

  RedisReader(Jedis redis, Consumer<Row> rows) {
    this.redis = redis;
    this.hashes = new RedisHashes(redis);
    this.rows = rows;
  }

  long copied() {
    return copied;
  }

  /** The first few keys that Cairn cannot hold, and why. */
  Optional<String> leftOut() {
    return leftOut == 0
        ? Optional.empty()
        : Optional.of(
            "left out "
                + Text.count(leftOut, "key")
                + ": "
                + String.join("; ", named)
                + (leftOut > MAX_NAMED ? "; ..." : ""));
  }

  void readAll(LongConsumer progress) {
    pages(
        cursor -> redis.scan(cursor, PAGED),
        keys -> {
          List<Listed> group = new ArrayList<>();
          long bytes = 0;
          for (Listed listed : list(keys)) {
            group.add(listed);
            bytes += listed.type.get().equals("string") ? length(listed) : MAX_FETCH_BYTES / 64;
            if (bytes >= MAX_FETCH_BYTES) {
              copy(group);
              group.clear();
              bytes = 0;
            }
          }
          copy(group);
          progress.accept(copied);
        });
  }

  private List<Listed> list(List<byte[]> keys) {
    long nowMillis = System.currentTimeMillis();
    try (Pipeline asked = redis.pipelined()) {
      return keys.stream()
          .map(key ->
              new Listed(key, asked.type(key), asked.pttl(key), asked.strlen(key), nowMillis))
          .toList();
    }
  }

  private static long length(Listed listed) {
    try {
      return listed.length.get();
    } catch (JedisDataException noLongerAString) {
      return 0;
    }
  }

  private void copy(List<Listed> group) {
    List<Runnable> copies = new ArrayList<>();
    try (Pipeline asked = redis.pipelined()) {
      group.forEach(listed -> copies.add(ask(listed, asked)));
    }
    hashes.askForFirstLives();
    for (int i = 0; i < group.size(); i++) {
      try {
        copies.get(i).run();
      } catch (IllegalArgumentException | JedisDataException unfit) {
        if (leftOut++ < MAX_NAMED) {
          named.add(name(group.get(i).key) + ", as " + unfit.getMessage());
        }
      }
    }
  }

  /** Asks for the start of a key, and gives what copies it all once that has come. */
  private Runnable ask(Listed listed, Pipeline asked) {
    byte[] key = listed.key;
    byte[] start = ScanParams.SCAN_POINTER_START_BINARY;
    return switch (listed.lifeMillis.get() == -2 ? "none" : listed.type.get()) {
      case "none" -> () -> {};
      case "string" -> {
        Response<byte[]> value = length(listed) > Limits.MAX_VALUE_BYTES ? null : asked.get(key);
        yield () -> {
          if (value == null) {
            throw new IllegalArgumentException(
                Limits.exceeded("value", length(listed), Limits.MAX_VALUE_BYTES));
          }
          if (value.get() != null) {
            rows.accept(
                rowsOf(key).value(value.get(), Row.ttl(listed.atMillis, listed.lifeMillis.get())));
            copied++;
          }
        };
      }
      case "list" -> {
        Response<List<byte[]>> first = asked.lrange(key, 0, PAGE - 1);
        yield () ->
            collection(
                listed,
                of -> {
                  long next = 0;
                  for (List<byte[]> page = first.get();
                      !page.isEmpty();
                      page =
                          page.size() < PAGE
                              ? List.of()
                              : redis.lrange(key, next, next + PAGE - 1)) {
                    page.forEach(value -> rows.accept(of.listElement(value, false)));
                    next += PAGE;
                  }
                });
      }
      case "set" ->
          scanned(
              listed,
              asked.sscan(key, start, PAGED),
              cursor -> redis.sscan(key, cursor, PAGED),
              (of, page) -> page.stream().map(of::member));
      case "zset" ->
          scanned(
              listed,
              asked.zscan(key, start, PAGED),
              cursor -> redis.zscan(key, cursor, PAGED),
              (of, page) ->
                  page.stream().map(each -> of.member(each.getBinaryElement(), each.getScore())));
      case "hash" ->
          scanned(
              listed,
              hashes.firstPage(key, asked.hscan(key, start, PAGED)),
              cursor -> redis.hscan(key, cursor, PAGED),
              hashes::rows);
      default ->
          () -> {
            throw new IllegalArgumentException("it is a " + listed.type.get());
          };
    };
  }

  private <T> Runnable scanned(
      Listed listed,
      Response<ScanResult<T>> first,
      Function<byte[], ScanResult<T>> rest,
      BiFunction<Row.Of, List<T>, Stream<Row>> toRows) {
    return () ->
        collection(
            listed,
            of ->
                pages(
                    cursor ->
                        Arrays.equals(cursor, ScanParams.SCAN_POINTER_START_BINARY)
                            ? first.get()
                            : rest.apply(cursor),
                    page -> toRows.apply(of, page).forEach(rows)));
  }

  /** A collection that turns out not to fit is not left in part. */
  private void collection(Listed listed, Consumer<Row.Of> elements) {
    Row.Of of = rowsOf(listed.key);
    rows.accept(of.deletion());
    try {
      elements.accept(of);
    } catch (IllegalArgumentException | JedisDataException unfit) {
      rows.accept(of.deletion());
      throw unfit;
    }
    if (listed.lifeMillis.get() >= 0) {
      rows.accept(of.expiry(Row.ttl(listed.atMillis, listed.lifeMillis.get())));
    }
    copied++;
  }

  private static <T> void pages(Function<byte[], ScanResult<T>> scan, Consumer<List<T>> action) {
    byte[] cursor = ScanParams.SCAN_POINTER_START_BINARY;
    do {
      ScanResult<T> page = scan.apply(cursor);
      action.accept(page.getResult());
      cursor = page.getCursorAsBytes();
    } while (!Arrays.equals(cursor, ScanParams.SCAN_POINTER_START_BINARY));
  }

  private static Row.Of rowsOf(byte[] key) {
    return new Row.Of(() -> "key " + name(key), key);
  }

  private static String name(byte[] key) {
    return Text.quoted(Text.of(key));
  }
}
