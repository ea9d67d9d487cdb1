package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;

/**
 * One client's oldest unresolved writes for one shard. Sending it confirms every earlier write: the
 * shard forgets their results and will never apply them.
 *
 * @param numbers each command's operation number, ascending, and the same in every retry
 * @param oldestMillis the earliest time at which one of these was first sent, by the client's
 *     estimate of shard time
 * @param newestMillis the latest such time
 */
public record Writes(
    @Tag(1) int shard,
    @Tag(2) long client,
    @Tag(3) long[] numbers,
    @Tag(4) List<Write> commands,
    @Tag(5) long oldestMillis,
    @Tag(6) long newestMillis) {
  public static final Method<Writes, Reply> METHOD = Method.of(4, Writes.class, Reply.class);

  public Writes {
    if (numbers.length != commands.size()
        || commands.isEmpty()
        || commands.size() > Limits.MAX_BATCH) {
      throw new IllegalArgumentException(
          "a batch holds 1 to " + Limits.MAX_BATCH + " numbered writes");
    }
    for (int i = 1; i < numbers.length; i++) {
      if (numbers[i] <= numbers[i - 1]) {
        throw new IllegalArgumentException("operation numbers must ascend");
      }
    }
  }
}
