package dev.cairn.protocol.data;

import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;

/**
 * Something asked of the shard that owns one slot. Commands with a nullable array spell out their
 * constructor, as javac drops that annotation from a compact one.
 */
public interface Command {
  /** The read or write that carries one statement. */
  static Command of(Statement statement, boolean resp3) {
    return statement.verb().effect() == Verb.Effect.READS
        ? new Read.Query(statement, resp3)
        : Write.Execute.of(statement, resp3);
  }

  int slot();

  /** The bytes of keys and values that it carries. */
  int sizeBytes();
}
