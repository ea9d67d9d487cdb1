package dev.cairn.proxy.route;

import static java.util.Objects.requireNonNullElseGet;

import dev.cairn.client.CairnException;
import dev.cairn.client.Gateway;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.proxy.socket.Reply;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one connection's commands on a slot in order. A route keeps writes in order, and reads, but
 * lets the one kind pass the other. The gets of a hot key, which go by its copy, are a further
 * kind. So here each kind waits for the others, on that slot alone. Owned by the connection's event
 * loop.
 */
public final class Order {
  /** A command, and what is to be done with its result. */
  public abstract static class Part implements Gateway.Receiver {
    final Database database;
    final Command command;

    Part(Database database, Command command) {
      this.database = database;
      this.command = command;
    }
  }

  /** The commands on one slot: some of one kind under way, and the rest behind them. */
  private static final class Line {
    @Nullable Queue<Part> waiting;
    boolean writing;

    /** The get, if those under way go by a copy. */
    Read.@Nullable Get copied;

    int underWay;
  }

  private final Map<Integer, Line> lines = new HashMap<>();
  private final BooleanSupplier copiesWillDo;
  private @Nullable Runnable whenIdle;

  public Order(BooleanSupplier copiesWillDo) {
    this.copiesWillDo = copiesWillDo;
  }

  /** Runs a task once every command so far has its result. */
  public void whenIdle(Runnable task) {
    if (lines.isEmpty()) {
      task.run();
    } else {
      whenIdle = task;
    }
  }

  /** Sends a command whose result is a reply by itself. */
  public void send(
      Database database, Command command, Reply reply, Function<Result, byte[]> wording) {
    send(
        new Part(database, command) {
          @Override
          public void accept(Result result) {
            reply.send(wording.apply(result));
          }

          @Override
          public void fail(CairnException failure) {
            reply.send(Replies.of(failure));
          }
        });
  }

  void send(Part part) {
    Integer slot = part.command.slot();
    Line line = lines.computeIfAbsent(slot, _ -> new Line());
    if ((line.waiting == null || line.waiting.isEmpty()) && mayGo(part, line)) {
      start(part, slot, line);
    } else {
      line.waiting = requireNonNullElseGet(line.waiting, ArrayDeque::new);
      line.waiting.add(part);
    }
  }

  private boolean mayGo(Part part, Line line) {
    if (line.underWay == 0) {
      return true;
    }
    Read.Get copied = copied(part);
    return copied == null
        ? line.copied == null && line.writing == (part.command instanceof Write)
        : line.copied != null && line.copied.isSameAs(copied);
  }

  private Read.@Nullable Get copied(Part part) {
    return part.command instanceof Read.Get get
            && !part.database.isLocalCopy
            && part.database.route.goesByCopy(get)
            && copiesWillDo.getAsBoolean()
        ? get
        : null;
  }

  private void start(Part part, Integer slot, Line line) {
    line.writing = part.command instanceof Write;
    line.copied = copied(part);
    line.underWay++;
    Gateway.Receiver receiver =
        new Gateway.Receiver() {
          @Override
          public void accept(Result result) {
            part.database.notice(result);
            part.accept(result);
            goOn(slot, line);
          }

          @Override
          public void fail(CairnException failure) {
            part.fail(failure);
            goOn(slot, line);
          }
        };
    if (line.copied == null) {
      part.database.route.send(part.command, receiver);
    } else {
      part.database.route.sendOrCopy(part.command, receiver);
    }
  }

  private void goOn(Integer slot, Line line) {
    line.underWay--;
    while (line.waiting != null && !line.waiting.isEmpty() && mayGo(line.waiting.element(), line)) {
      start(line.waiting.remove(), slot, line);
    }
    if (line.underWay == 0) {
      lines.remove(slot);
    }
    Runnable task = whenIdle;
    if (task != null && lines.isEmpty()) {
      whenIdle = null;
      task.run();
    }
  }
}
