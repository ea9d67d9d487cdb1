package dev.cairn.protocol.data;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.Arrays;
import java.util.List;

/**
 * One client's oldest unresolved writes of one namespace in one shard. Sending it confirms every
 * earlier write: the shard forgets their results and will never apply them.
 *
 * @param numbers each command's operation number, ascending, and the same in every retry
 * @param oldestMillis the earliest time at which one of these was first sent, by the client's
 *     estimate of shard time
 * @param newestMillis the latest such time
 * @param incarnation for a cache namespace, that of the retry table which the client last met
 */
public record Writes(
    @Tag(1) int shard,
    @Tag(7) int namespace,
    @Tag(2) long client,
    @Tag(3) long[] numbers,
    @Tag(4) List<Write> commands,
    @Tag(5) long oldestMillis,
    @Tag(6) long newestMillis,
    @Tag(8) long incarnation) {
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

  public Writes first(int count) {
    return count == numbers.length
        ? this
        : new Writes(
            shard,
            namespace,
            client,
            Arrays.copyOf(numbers, count),
            commands.subList(0, count),
            oldestMillis,
            newestMillis,
            incarnation);
  }
}
