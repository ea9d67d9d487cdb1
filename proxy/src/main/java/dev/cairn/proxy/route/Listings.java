package dev.cairn.proxy.route;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.data.Position;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.resp.Glob;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.proxy.socket.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** The commands that go over all of a namespace's keys, page by page and not at one moment. */
public final class Listings {
  private static final byte[] ANY_PREFIX = {};
  private static final int RANDOM_POOL = 16;

  /** A page of SCAN that is short goes on, for up to so many further requests. */
  private static final int MAX_SCAN_STEPS = 8;

  private Listings() {}

  public static CompletableFuture<Long> count(Database database) {
    long[] count = {0};
    return pages(
            database,
            ANY_PREFIX,
            0,
            Limits.MAX_BATCH,
            keys -> {
              count[0] += keys.size();
              return true;
            })
        .thenApply(_ -> count[0]);
  }

  public static CompletableFuture<List<byte[]>> matching(
      Database database, Glob pattern, Reply reply) {
    List<byte[]> found = new ArrayList<>();
    long[] bytes = {0};
    return pages(
            database,
            pattern.prefix(),
            0,
            Limits.MAX_BATCH,
            keys -> {
              keys.stream()
                  .filter(pattern::matches)
                  .forEach(key -> {
                    found.add(key);
                    reply.hold(key.length + Limits.WORD_BYTES);
                    bytes[0] += key.length + Limits.WORD_BYTES;
                  });
              if (bytes[0] > Limits.MAX_ANSWER_BYTES) {
                throw new Mistake(Replies.error(Refusal.ANSWERS_TOO_MUCH));
              }
              return true;
            })
        .thenApply(_ -> found);
  }

  /** One of the first keys after a slot that is chosen by chance. */
  public static CompletableFuture<Optional<byte[]>> any(Database database) {
    List<byte[]> pool = new ArrayList<>();
    Predicate<List<byte[]>> gather = keys -> !pool.addAll(keys);
    return pages(
            database,
            ANY_PREFIX,
            ThreadLocalRandom.current().nextInt(Slots.COUNT),
            RANDOM_POOL,
            gather)
        .thenCompose(_ ->
            pool.isEmpty()
                ? pages(database, ANY_PREFIX, 0, RANDOM_POOL, gather)
                : completedFuture(true))
        .thenApply(_ ->
            pool.isEmpty()
                ? Optional.empty()
                : Optional.of(pool.get(ThreadLocalRandom.current().nextInt(pool.size()))));
  }

  /**
   * A shard's page ends with the shard, but a few keys should come in one page wherever they are.
   */
  public static CompletableFuture<byte[]> scan(Database database, List<byte[]> arguments) {
    return scan(database, arguments, new ArrayList<>(), MAX_SCAN_STEPS);
  }

  private static CompletableFuture<byte[]> scan(
      Database database, List<byte[]> arguments, List<byte[]> keys, int stepsLeft) {
    return database
        .scan(new Read.Query(Statement.of(Verb.SCAN, arguments), false))
        .thenCompose(result -> {
          RespReader page = Replies.read(result);
          page.number();
          byte[] cursor = page.bulk();
          keys.addAll(page.list(1, RespReader::bulk));
          if (stepsLeft == 0 || keys.size() >= 10 || cursor[0] == '0') {
            return completedFuture(
                RespWriter.encode(
                    false,
                    out ->
                        out.array(() -> {
                          out.bulk(cursor);
                          out.array(() -> keys.forEach(out::bulk));
                        })));
          }
          List<byte[]> next = new ArrayList<>(arguments);
          next.set(0, cursor);
          return scan(database, next, keys, stepsLeft - 1);
        });
  }

  /** Goes on while the visitor says so. */
  private static CompletableFuture<Boolean> pages(
      Database database, byte[] prefix, int slot, int limit, Predicate<List<byte[]>> visitor) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    page(database, new Read.Scan(prefix, Position.startOf(slot), limit, true), visitor, done);
    return done;
  }

  private static void page(
      Database database,
      Read.Scan scan,
      Predicate<List<byte[]>> visitor,
      CompletableFuture<Boolean> done) {
    var _ =
        database
            .scan(scan)
            .thenApply(Result.Page.class::cast)
            .thenAccept(page -> {
              if (visitor.test(page.rows().stream().map(Result.Row::key).toList())
                  && page.next() != null) {
                page(
                    database,
                    new Read.Scan(scan.prefix(), page.next(), scan.limit(), true),
                    visitor,
                    done);
              } else {
                done.complete(true);
              }
            })
            .whenComplete((_, error) -> {
              if (error != null) {
                done.completeExceptionally(error);
              }
            });
  }
}
