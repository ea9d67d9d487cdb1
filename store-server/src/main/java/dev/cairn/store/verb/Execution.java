package dev.cairn.store.verb;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.store.command.Keyspace;
import dev.cairn.store.command.Refused;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out statements. A mistake is one's reply, while a refusal takes back them all. */
public final class Execution {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  private Execution() {}

  /** The caller is to take back what was done if this is {@link Refused}. */
  public static Result.Answered of(
      List<Statement> statements, boolean resp3, int slot, Keyspace keys, Bookmarks bookmarks) {
    List<byte[]> replies = new ArrayList<>(statements.size());

    long replyBytes = 0;
    for (Statement statement : statements) {
      byte[] reply = run(new Call(statement, new RespWriter(resp3), slot, keys, bookmarks), resp3);
      keys.step();
      replyBytes += reply.length;
      if (replyBytes > Limits.MAX_ANSWER_BYTES) {
        throw new Refused(Refusal.ANSWERS_TOO_MUCH);
      }
      replies.add(reply);
    }
    return new Result.Answered(replies);
  }

  private static byte[] run(Call call, boolean resp3) {
    try {
      dispatch(call);
      call.save();
      return call.out.toBytes();
    } catch (Mistake mistake) {
      return RespWriter.encode(resp3, out -> out.error(mistake.getMessage()));
    } catch (RespWriter.Overflow e) {
      throw new Refused(Refusal.ANSWERS_TOO_MUCH);
    } catch (IndexOutOfBoundsException
        | NegativeArraySizeException
        | NullPointerException
        | ArithmeticException
        | IllegalArgumentException
        | NoSuchElementException e) {
      // A read that met a tree in mid-change, which its caller notices. Or else a bug, which
      // would stop every replica at this entry, and again at each restart.
      if (!call.keys.isForReading()) {
        LOG.error("A {} has failed, and is taken back", call.verb, e);
      }
      throw new Refused(Refusal.FAULT);
    }
  }

  private static void dispatch(Call call) {
    switch (call.verb.group()) {
      case STRING -> Strings.run(call);
      case TAIR_STRING -> TairStrings.run(call);
      case BITMAP -> Bitmaps.run(call);
      case HASH -> Hashes.run(call);
      case LIST -> Lists.run(call);
      case PLAIN_SET -> Sets.run(call);
      case SORTED_SET -> SortedSets.run(call);
      default -> AnyKeys.run(call);
    }
  }
}
