package dev.cairn.proxy.route;

import dev.cairn.client.Gateway;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A namespace, as the connections of one event loop share it. Owned by that loop. */
public final class Database {
  public final String name;
  public final int id;
  final boolean isLocalCopy;

  final Gateway.Route route;

  /** Whether a shard has said that it is no more. */
  boolean dropped;

  /** For scans, which would hold up every connection's reads. */
  private final Gateway.Route aside;

  Database(String name, int id, boolean isLocalCopy, Supplier<Gateway.Route> routes) {
    this.name = name;
    this.id = id;
    this.isLocalCopy = isLocalCopy;
    this.route = routes.get();
    this.aside = routes.get();
  }

  /** The read or write that carries a statement. The two most common need no interpreting. */
  public static Command commandOf(Statement statement, boolean resp3) {
    List<byte[]> arguments = statement.arguments();
    if (statement.verb() == Verb.GET) {
      return Read.Get.of(arguments.get(0));
    } else if (statement.verb() == Verb.SET && arguments.size() == 2) {
      return new Write.Put(arguments.get(0), null, arguments.get(1), Write.ANY, null);
    }
    return Command.of(statement, resp3);
  }

  /** For a connection that has nothing else under way. A refusal fails it as a {@link Mistake}. */
  public CompletableFuture<Result> ask(Command command) {
    return ask(route, command);
  }

  public CompletableFuture<Result> scan(Read read) {
    return ask(aside, read);
  }

  private CompletableFuture<Result> ask(Gateway.Route way, Command command) {
    return way.ask(command)
        .thenApply(result -> {
          notice(result);
          if (result instanceof Result.Refused refused) {
            throw new Mistake(Replies.error(refused));
          }
          return result;
        });
  }

  void notice(Result result) {
    dropped |=
        result instanceof Result.Refused refused && refused.refusal() == Refusal.NO_NAMESPACE;
  }
}
