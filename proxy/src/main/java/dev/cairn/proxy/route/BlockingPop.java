package dev.cairn.proxy.route;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.resp.KeyPlaces;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A pop that tries again whenever one of its keys has elements. Owned by its event loop. */
public final class BlockingPop {
  private static final CompletableFuture<?> IDLE = completedFuture(true);

  private final CompletableFuture<byte[]> reply = new CompletableFuture<>();
  private final Statement statement;
  private final Database database;
  private final Waits waits;
  private final Runnable authorize;
  private final boolean resp3;
  private CompletableFuture<?> attempt = IDLE;
  private boolean waiting;
  private boolean givenUp;

  /** A pop that runs {@code authorize} before each attempt, and fails if that does. */
  public BlockingPop(
      Statement statement, Database database, Waits waits, boolean resp3, Runnable authorize) {
    this.authorize = authorize;
    this.waits = waits;
    this.statement = statement;
    this.database = database;
    this.resp3 = resp3;
  }

  public CompletableFuture<byte[]> start() {
    var _ = attempt();
    return reply;
  }

  /**
   * Ends the wait. An attempt that is under way may have taken an element, and so is seen through.
   */
  public void giveUp() {
    givenUp = true;
    if (attempt.isDone()) {
      reply.complete(RespWriter.encode(resp3, RespWriter::nilArray));
    }
  }

  CompletableFuture<?> attempt() {
    if (attempt.isDone() && !reply.isDone()) {
      CompletableFuture<Boolean> ended = new CompletableFuture<>();
      attempt = ended;
      var _ =
          IDLE.thenRun(authorize)
              .thenCompose(_ -> database.ask(Write.Execute.of(statement, resp3)))
              .whenComplete((result, error) -> {
                byte[] answer = error == null ? Replies.of(result, resp3) : Replies.of(error);
                if (!new RespReader(answer).isNil()) {
                  reply.complete(answer);
                }
                ended.complete(true);
                if (givenUp) {
                  giveUp();
                } else if (!waiting && !reply.isDone()) {
                  beginToWait();
                }
              });
    }
    return attempt;
  }

  private void beginToWait() {
    waiting = true;
    Verb verb = statement.verb();
    List<byte[]> keys =
        verb.places() == KeyPlaces.FIRST_TWO ? statement.keys().subList(0, 1) : statement.keys();
    if (!waits.haveRoomFor(keys.size())) {
      reply.complete(
          Replies.error(
              "ERR the pops that wait here would pass the limit of " + Waits.MAX_KEYS + " keys"));
      return;
    }
    Runnable leave =
        waits.join(
            this,
            database,
            keys,
            verb.group() == Verb.Group.LIST ? KeyType.LIST : KeyType.ZSET,
            statement.timeoutMillis());
    var _ = reply.thenRun(leave);
  }
}
