package dev.cairn.proxy.session;

import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.proxy.route.Database;
import dev.cairn.proxy.route.Replies;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a connection has watched, and what it has queued since MULTI. It becomes one write. */
final class Transaction {
  private final Map<ByteBuffer, Write.Check> watched = new LinkedHashMap<>();
  private final List<Statement> statements = new ArrayList<>();

  /** For each queued command, its reply from those of the statements that are still to be taken. */
  private final List<Function<Iterator<byte[]>, byte[]>> replies = new ArrayList<>();

  private final Set<Database> watchedIn = new HashSet<>();
  private long bytes;
  private long words;
  private boolean open;
  private boolean spoiled;

  boolean isWatching() {
    return !watched.isEmpty();
  }

  boolean isOpen() {
    return open;
  }

  /** Whether the proxy is to answer some of its commands, which may change the connection. */
  boolean hasOwnCommands() {
    return replies.size() > statements.size();
  }

  long heldBytes() {
    return bytes;
  }

  void open() {
    open = true;
  }

  /** A command could not be queued, so none is to run. */
  void spoil() {
    spoiled |= open;
  }

  /** A key that is watched already keeps its first version. */
  void watch(Database database, List<byte[]> keys, List<Long> versions) {
    grow(keys);
    watchedIn.add(database);
    for (int i = 0; i < keys.size(); i++) {
      watched.putIfAbsent(
          ByteBuffer.wrap(keys.get(i)), new Write.Check(keys.get(i), null, versions.get(i), null));
    }
  }

  void add(Statement statement) {
    grow(statement.arguments());
    statements.add(statement);
    replies.add(Iterator::next);
  }

  /** A command that the proxy answers, once the others have run. */
  void add(List<byte[]> arguments, Supplier<byte[]> answer) {
    grow(arguments);
    replies.add(_ -> answer.get());
  }

  /** The write, unless the shard has nothing to do. */
  Optional<Write> command(Database database, boolean resp3) {
    if (spoiled) {
      throw new Mistake("EXECABORT Transaction discarded because of previous errors.");
    }
    Set<Integer> slots = new HashSet<>();
    statements.forEach(statement -> statement.keys().forEach(key -> slots.add(Slots.of(key))));
    watched.values().forEach(check -> slots.add(check.slot()));
    if (slots.size() > 1 || !Set.of(database).containsAll(watchedIn)) {
      throw new Mistake(Statement.CROSS_SLOT);
    }
    return statements.isEmpty() && watched.isEmpty()
        ? Optional.empty()
        : Optional.of(new Write.Execute(statements, List.copyOf(watched.values()), resp3));
  }

  byte[] reply(Result result, boolean resp3) {
    if (result instanceof Result.Answered answered) {
      Iterator<byte[]> answers = answered.replies().iterator();
      try {
        return RespWriter.encode(
            resp3, out -> out.array(() -> replies.forEach(reply -> out.raw(reply.apply(answers)))));
      } catch (RespWriter.Overflow e) {
        return Replies.of(new Mistake("UNKNOWN the transaction has run, but " + e.getMessage()));
      }
    }
    return result instanceof Result.Conflict
        ? RespWriter.encode(resp3, RespWriter::nilArray)
        : Replies.of(result, resp3);
  }

  private void grow(List<byte[]> arguments) {
    int more = Limits.WORD_BYTES + Limits.sizeOf(arguments);
    Limits.checkWords(words + 1 + arguments.size());
    Limits.checkAtomic("transaction", bytes + more);
    words += 1 + arguments.size();
    bytes += more;
  }
}
