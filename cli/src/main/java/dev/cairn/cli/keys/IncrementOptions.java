package dev.cairn.cli.keys;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Bounds;
import dev.cairn.client.Count;
import dev.cairn.client.KeyMap;
import dev.cairn.client.Ttl;
import java.math.BigInteger;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a counter is added to. */
final class IncrementOptions {

  @Option(names = "--by", paramLabel = "N", description = "May be negative. Default: 1.")
  private long by = 1;

  @Option(
      names = "--initial",
      paramLabel = "N",
      description = "What a missing key counts as. Default: 0.")
  private long initial;

  @Option(names = "--min", paramLabel = "N", description = "Refuse a result below this.")
  private long min = Long.MIN_VALUE;

  @Option(names = "--max", paramLabel = "N", description = "Refuse a result above this.")
  private long max = Long.MAX_VALUE;

  @Option(names = "--ttl", paramLabel = "D", description = "Time to live. Default: as it was.")
  private @Nullable Duration ttl;

  /** Gives the sum. */
  long add(KeyMap<byte[], byte[]> keys, String key) {
    Count count =
        keys.counter(Text.bytes(key))
            .startingAt(initial)
            .expiring(ttl == null ? Ttl.keep() : Ttl.of(ttl))
            .add(by, new Bounds(min, max));
    if (!count.applied()) {
      throw refusal(key, count.value());
    }
    return count.value();
  }

  private Failure refusal(String key, long value) {
    BigInteger sum = BigInteger.valueOf(value).add(BigInteger.valueOf(by));
    String bound =
        sum.compareTo(BigInteger.valueOf(min)) < 0
            ? "below the minimum " + min
            : "above the maximum " + max;
    return new Failure(
        Exit.CONDITION_NOT_MET,
        Text.quoted(key) + " stays at " + value + ", as " + sum + " is " + bound);
  }
}
