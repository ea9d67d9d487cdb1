package dev.cairn.proxy.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.access.Guard;
import dev.cairn.protocol.access.Need;
import dev.cairn.protocol.access.Right;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.net.Credentials;
import dev.cairn.protocol.net.Subject;
import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Signature;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.proxy.route.Backend;
import dev.cairn.proxy.route.BlockingPop;
import dev.cairn.proxy.route.Database;
import dev.cairn.proxy.route.FanOut;
import dev.cairn.proxy.route.Listings;
import dev.cairn.proxy.route.Order;
import dev.cairn.proxy.route.Replies;
import dev.cairn.proxy.socket.Interpreter;
import dev.cairn.proxy.socket.Reply;
import io.netty.channel.Channel;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends each of a connection's commands its way. Owned by the connection's event loop.
 *
 * <p>Commands on keys overlap, in the {@link Order} that each slot needs. Any other that asks the
 * cluster runs alone: after all before it have ended, and before the next begins.
 */
public final class Session implements Interpreter {
  private static final byte[] QUEUED = RespWriter.encode(false, out -> out.status("QUEUED"));

  /** What is read under WATCH must be no older than the version that was watched. */
  private final Order order = new Order(() -> !this.transaction.isWatching());

  private final Backend backend;
  private final Server server;
  private final Login login;
  private final Caller caller;
  private final Answers answers;
  private Database database;
  private Transaction transaction = new Transaction();
  private @Nullable BlockingPop blocked;
  private boolean localReads;
  private boolean alone;
  private boolean hungUp;

  public Session(Backend backend, Server server, Channel channel, Guard guard) {
    this.login = new Login(guard, () -> Subject.behind(channel), channel.eventLoop());
    this.backend = backend;
    this.server = server;
    this.caller =
        server.admit(
            NetUtil.toSocketAddressString((InetSocketAddress) channel.remoteAddress()), login);
    this.answers = new Answers(backend, server, caller);
    this.database = backend.defaultDatabase();
  }

  @Override
  public void run(List<byte[]> words, Reply reply) {
    try {
      Signature command = Catalog.find(words);
      List<byte[]> arguments = words.subList(1, words.size());
      if (command instanceof Verb verb) {
        run(Statement.of(verb, arguments), reply);
      } else {
        run((Local) command, arguments, reply);
      }
    } catch (IllegalArgumentException | RespWriter.Overflow wrong) {
      refuse(wrong, reply);
    }
  }

  private void run(Statement statement, Reply reply) {
    authorize(statement);
    if (statement.fetches()) {
      reply.expectData();
    }
    byte[] target = target(statement);
    if (statement.verb() == Verb.WATCH) {
      watch(statement, reply);
    } else if (transaction.isOpen() && statement.verb() == Verb.SCAN) {
      throw notInTransaction();
    } else if (statement.spansSlots() && !transaction.isOpen()) {
      fanOut(new FanOut(statement, database, order, reply, caller.resp3), reply);
    } else if (target != null) {
      alone(
          reply,
          () ->
              find(target, Right.WRITE)
                  .thenCompose(found ->
                      runAlone(
                          new Statement(statement.verb(), statement.arguments(), found.id, 0))));
    } else if (transaction.isOpen()) {
      transaction.add(statement);
      reply.send(QUEUED);
    } else if (statement.verb() == Verb.SCAN || statement.verb().blocks()) {
      alone(reply, () -> runAlone(statement));
    } else {
      boolean resp3 = caller.resp3;
      order.send(
          database,
          Database.commandOf(statement, resp3),
          reply,
          result -> Replies.of(result, resp3));
    }
  }

  private void run(Local command, List<byte[]> arguments, Reply reply) {
    Optional<Credentials> credentials = login.credentials(command, arguments);
    if ((command.spansSlots() || credentials.isPresent()) && transaction.isOpen()) {
      throw notInTransaction();
    } else if (credentials.isPresent()) {
      alone(
          reply,
          () ->
              login
                  .as(credentials.get())
                  .thenApply(_ -> answers.atOnce(command, new Arguments(arguments))));
      return;
    } else if (!command.isForAnybody()) {
      login.require(command.needs(database.id));
    }
    switch (command) {
      case MULTI -> {
        reply.send(
            transaction.isOpen()
                ? Replies.of(Mistake.of("MULTI calls can not be nested"))
                : Replies.OK);
        transaction.open();
      }
      case EXEC -> execute(endTransaction(command), reply);
      case DISCARD -> {
        endTransaction(command);
        reply.send(Replies.OK);
      }
      case QUIT -> {
        reply.thenClose();
        reply.send(Replies.OK);
      }
      case RESET -> alone(reply, () -> completedFuture(reset()));
      case SELECT ->
          alone(
              reply,
              () ->
                  find(arguments.get(0), Right.READ)
                      .thenApply(found -> {
                        database = backend.withReads(found, localReads);
                        return Replies.OK;
                      }));
      case READONLY, READWRITE ->
          alone(
              reply,
              () -> {
                localReads = command == Local.READONLY;
                database = backend.withReads(database, localReads);
                return completedFuture(Replies.OK);
              });
      case KEYS, RANDOMKEY, DBSIZE, FLUSHALL, FLUSHDB ->
          alone(
              reply, () -> answers.onNamespace(command, new Arguments(arguments), database, reply));
      default -> answer(command, arguments, reply);
    }
  }

  @Override
  public void refuse(Throwable why, Reply reply) {
    transaction.spoil();
    reply.send(Replies.of(why));
  }

  @Override
  public boolean isReady() {
    return !alone;
  }

  @Override
  public long heldBytes() {
    return transaction.heldBytes();
  }

  @Override
  public void hangUp() {
    hungUp = true;
    server.dismiss(caller);
    if (blocked != null) {
      blocked.giveUp();
    }
  }

  private void fanOut(FanOut parts, Reply reply) {
    if (parts.goAtOnce()) {
      var _ = parts.start().thenAccept(reply::send);
    } else {
      alone(reply, parts::start);
    }
  }

  private void answer(Local command, List<byte[]> arguments, Reply reply) {
    Supplier<byte[]> answer = () -> answers.atOnce(command, new Arguments(arguments));
    if (transaction.isOpen()) {
      transaction.add(arguments, answer);
      reply.send(QUEUED);
    } else {
      transaction = command == Local.UNWATCH ? new Transaction() : transaction;
      reply.send(answer.get());
    }
  }

  private CompletableFuture<byte[]> runAlone(Statement statement) {
    if (transaction.isOpen()) {
      transaction.add(statement);
      return completedFuture(QUEUED);
    } else if (statement.verb() == Verb.SCAN) {
      return Listings.scan(database, statement.arguments());
    } else if (statement.verb().blocks()) {
      BlockingPop pop =
          new BlockingPop(
              statement, database, backend.waits, caller.resp3, () -> authorize(statement));
      CompletableFuture<byte[]> popped = pop.start();
      blocked = pop;
      if (hungUp) {
        pop.giveUp();
      }
      return popped;
    }
    return database
        .ask(Database.commandOf(statement, caller.resp3))
        .thenApply(result -> Replies.of(result, caller.resp3));
  }

  private void watch(Statement statement, Reply reply) {
    if (transaction.isOpen()) {
      reply.send(Replies.of(Mistake.of("WATCH inside MULTI is not allowed")));
    } else if (statement.spansSlots()) {
      throw new Mistake(Statement.CROSS_SLOT);
    } else {
      alone(
          reply,
          () ->
              database
                  .ask(new Read.Query(statement, false))
                  .thenApply(result -> {
                    transaction.watch(
                        database,
                        statement.keys(),
                        Replies.read(result).list(1, RespReader::number));
                    return Replies.OK;
                  }));
    }
  }

  private Transaction endTransaction(Local command) {
    if (!transaction.isOpen()) {
      throw Mistake.of(command + " without MULTI");
    }
    Transaction ended = transaction;
    transaction = new Transaction();
    return ended;
  }

  private void execute(Transaction ended, Reply reply) {
    boolean resp3 = caller.resp3;
    reply.hold(ended.heldBytes());
    reply.expectData();
    Optional<Write> write = ended.command(database, resp3);
    write.ifPresent(all -> login.require(Need.of(database.id, List.of(all))));
    if (write.isPresent() && !ended.hasOwnCommands()) {
      order.send(database, write.get(), reply, result -> ended.reply(result, resp3));
    } else {
      alone(
          reply,
          () ->
              write
                  .map(database::ask)
                  .orElse(completedFuture(new Result.Answered(List.of())))
                  .thenApply(result -> ended.reply(result, resp3)));
    }
  }

  private void authorize(Statement statement) {
    login.require(
        statement.verb().effect() == Verb.Effect.READS ? Right.READ : Right.WRITE, database.id);
  }

  private CompletableFuture<Database> find(byte[] numberOrName, Right right) {
    return backend
        .find(numberOrName, login.allows(Need.CONTROL))
        .thenApply(found -> {
          login.require(right, found.id);
          return found;
        });
  }

  private byte[] reset() {
    caller.reset();
    login.reset();
    localReads = false;
    transaction = new Transaction();
    database = backend.defaultDatabase();
    return RespWriter.encode(false, out -> out.status("RESET"));
  }

  private void alone(Reply reply, Supplier<CompletableFuture<byte[]>> work) {
    alone = true;
    order.whenIdle(() -> {
      var _ =
          completedFuture(work)
              .thenCompose(Supplier::get)
              .whenComplete((answer, error) -> {
                alone = false;
                blocked = null;
                if (error == null) {
                  reply.send(answer);
                } else {
                  refuse(error, reply);
                }
              });
    });
  }

  /** The database that a MOVE or COPY names. */
  private static byte @Nullable [] target(Statement statement) {
    byte[] target = statement.verb() == Verb.MOVE ? statement.arguments().get(1) : null;
    if (statement.verb() == Verb.COPY) {
      for (Arguments options =
              new Arguments(statement.arguments().subList(2, statement.arguments().size()));
          options.left() > 1; ) {
        if (options.take("DB")) {
          target = options.next();
        } else if (!options.take("REPLACE")) {
          break;
        }
      }
    }
    return target;
  }

  private static Mistake notInTransaction() {
    return Mistake.of("Command not allowed inside a transaction");
  }
}
