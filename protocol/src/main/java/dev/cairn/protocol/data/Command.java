package dev.cairn.protocol.data;

import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import java.util.List;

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

  /** As {@link #sizeBytes}, without what it counts for beyond those. */
  default int carriedBytes() {
    return sizeBytes();
  }

  /** The keys that it names, which are none for a scan or a wait. */
  default List<byte[]> keys() {
    return List.of();
  }
}
