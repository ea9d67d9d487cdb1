package dev.cairn.proxy.session;

import static dev.cairn.protocol.resp.Verb.Group.CONNECTION;
import static dev.cairn.protocol.resp.Verb.Group.GENERIC;
import static dev.cairn.protocol.resp.Verb.Group.SERVER;
import static dev.cairn.protocol.resp.Verb.Group.TRANSACTION;

import dev.cairn.protocol.access.Need;
import dev.cairn.protocol.access.Right;
import dev.cairn.protocol.resp.Signature;
import dev.cairn.protocol.resp.Verb;
import java.util.List;

/** The commands that no one shard could answer. */
enum Local implements Signature {
  KEYS(GENERIC, 2),
  RANDOMKEY(GENERIC, 1),
  WAIT(GENERIC, 3),
  WAITAOF(GENERIC, 4),
  DISCARD(TRANSACTION, 1),
  EXEC(TRANSACTION, 1),
  MULTI(TRANSACTION, 1),
  UNWATCH(TRANSACTION, 1),
  AUTH(CONNECTION, -2),
  CLIENT(CONNECTION, -2),
  ECHO(CONNECTION, 2),
  HELLO(CONNECTION, -1),
  PING(CONNECTION, -1),
  QUIT(CONNECTION, -1),
  READONLY(CONNECTION, 1),
  READWRITE(CONNECTION, 1),
  RESET(CONNECTION, 1),
  SELECT(CONNECTION, 2),
  COMMAND(SERVER, -1),
  CONFIG(SERVER, -2),
  DBSIZE(SERVER, 1),
  FLUSHALL(SERVER, -1),
  FLUSHDB(SERVER, -1),
  INFO(SERVER, -1),
  TIME(SERVER, 1);

  private final Verb.Group group;
  private final int arity;

  Local(Verb.Group group, int arity) {
    this.group = group;
    this.arity = arity;
  }

  @Override
  public Verb.Group group() {
    return group;
  }

  @Override
  public int arity() {
    return arity;
  }

  /** Whether it is on a namespace as a whole, and so has no place in one slot's transaction. */
  boolean spansSlots() {
    return switch (this) {
      case KEYS, RANDOMKEY, SELECT, READONLY, READWRITE, DBSIZE, FLUSHALL, FLUSHDB -> true;
      default -> false;
    };
  }

  /** Whether it may come before a connection has said who it is. */
  boolean isForAnybody() {
    return this == QUIT || this == RESET;
  }

  /** The rights that it takes, with that database selected. */
  List<Need> needs(int database) {
    return switch (this) {
      case KEYS, RANDOMKEY, DBSIZE -> List.of(new Need(Right.READ, database));
      case FLUSHDB -> List.of(new Need(Right.ADMIN, database));
      case FLUSHALL -> List.of(Need.CONTROL);
      default -> List.of();
    };
  }
}
