package dev.cairn.proxy.session;

import dev.cairn.protocol.resp.Arguments;
import dev.cairn.protocol.resp.Glob;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.proxy.route.Backend;
import dev.cairn.proxy.route.Database;
import dev.cairn.proxy.route.Listings;
import dev.cairn.proxy.route.Replies;
import dev.cairn.proxy.socket.Reply;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** The proxy's own answers to one connection's commands. */
record Answers(Backend backend, Server server, Caller caller) {
  /** For a command that needs nothing of the cluster. */
  byte[] atOnce(Local command, Arguments in) {
    try {
      return command == Local.HELLO ? caller.hello(in) : encode(out -> write(command, in, out));
    } catch (IllegalArgumentException | RespWriter.Overflow wrong) {
      return Replies.of(wrong);
    }
  }

  CompletableFuture<byte[]> onNamespace(
      Local command, Arguments in, Database database, Reply reply) {
    return switch (command) {
      case KEYS ->
          Listings.matching(database, new Glob(in.next()), reply)
              .thenApply(keys -> encode(out -> out.array(() -> keys.forEach(out::bulk))));
      case RANDOMKEY ->
          Listings.any(database).thenApply(key -> encode(out -> out.bulk(key.orElse(null))));
      case DBSIZE -> Listings.count(database).thenApply(count -> encode(out -> out.number(count)));
      default -> {
        if (in.hasMore()) {
          in.either("SYNC", "ASYNC");
        }
        in.end();
        Set<String> names = new HashSet<>(Set.of(database.name));
        LongStream.range(0, command == Local.FLUSHALL ? Backend.DATABASES : 0)
            .mapToObj(Backend::nameOf)
            .forEach(names::add);
        yield backend.clear(names).thenApply(_ -> Replies.OK);
      }
    };
  }

  private void write(Local command, Arguments in, RespWriter out) {
    switch (command) {
      case PING, ECHO -> {
        if (in.left() > 1) {
          throw Mistake.arity(command.label());
        } else if (in.hasMore()) {
          out.bulk(in.next());
        } else {
          out.status("PONG");
        }
      }
      case AUTH -> {
        caller.authenticate(in.rest());
        out.ok();
      }
      case WAIT, WAITAOF -> waitForReplicas(command, in, out);
      case CLIENT -> caller.client(in, out);
      case COMMAND -> Catalog.command(in, out);
      case CONFIG -> Server.config(in, out);
      case INFO -> server.info(in, out);
      case TIME -> Server.time(out);

      case UNWATCH -> out.ok();
      default -> throw new IllegalStateException(command + " is the session's own");
    }
  }

  /** Its reply follows those of the earlier writes, each of which a majority has synced. */
  private void waitForReplicas(Local command, Arguments in, RespWriter out) {
    while (in.hasMore()) {
      in.count();
    }
    int followers =
        backend.map().shards().stream().mapToInt(shard -> shard.nodes().size() / 2).min().orElse(0);
    if (command == Local.WAIT) {
      out.number(followers);
    } else {
      out.array(() -> {
        out.number(1);
        out.number(followers);
      });
    }
  }

  private byte[] encode(Consumer<RespWriter> reply) {
    return RespWriter.encode(caller.resp3, reply);
  }
}
