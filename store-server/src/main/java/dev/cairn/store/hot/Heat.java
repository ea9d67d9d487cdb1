package dev.cairn.store.hot;

import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.HotKey;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Advice;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.store.engine.Key;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Watches the traffic of the shards that one node leads. Thread-safe.
 *
 * <p>A command is sampled with a chance that grows with its reads and its bytes, and then counts
 * for the inverse of that chance. The chances are set so that a round has about the same number of
 * samples at any load, and a command that is not sampled writes nothing that threads share.
 */
public final class Heat {
  public static final long ROUND_MILLIS = 200;

  /** For operations, and again for bytes. */
  private static final int SAMPLES_PER_ROUND = 1_000;

  private static final double MIN_BYTES_PER_SAMPLE = 1 << 10;

  /** What is left of a round's weight after the next. */
  private static final double DECAY = 0.5;

  private record Chances(double ofOperation, double ofByte) {
    double of(long operations, long bytes) {
      double chance = (double) operations * ofOperation + (double) bytes * ofByte;
      return chance < 1 ? chance : 1;
    }
  }

  private final Sketch sketch = new Sketch();
  private final Traffic total = new Traffic();
  private volatile Chances chances = new Chances(1, 1 / MIN_BYTES_PER_SAMPLE);
  private volatile Verdicts verdicts = Verdicts.NONE;
  private double seconds;
  private int samples;

  /** Counts the reads that a reply answers, and gives it with any advice on them. */
  public Reply answered(NamespaceInfo tenant, List<Read> reads, Reply reply) {
    if (!(reply instanceof Reply.Served served)) {
      return reply;
    }
    List<Result> results = served.results();
    Chances now = chances;
    double due = ThreadLocalRandom.current().nextDouble();
    for (int i = 0; i < results.size(); i++) {
      Read read = reads.get(i);
      Read.Shared shared = read instanceof Read.Shared forMany ? forMany : null;
      long count = shared == null ? 1 : shared.reads();
      long bytes = results.get(i).sizeBytes() + (shared == null ? 0 : shared.bytes());
      double chance = now.of(count, bytes);
      due += chance;
      if (due >= 1) {
        due--;
        long gets =
            Read.plainGet(read) == null ? 0 : shared == null ? 1 : Math.max(1, shared.requests());
        sample(tenant, read, 1 / chance, count, bytes, gets);
      }
    }
    Advice advice = verdicts.advise(tenant, reads, results.size());
    return advice == null
        ? reply
        : new Reply.Served(results, served.timeMillis(), served.retryAfterMillis(), advice);
  }

  /** Counts the writes that a reply answers. */
  public Reply written(NamespaceInfo tenant, List<Write> writes, Reply reply) {
    int answered = reply instanceof Reply.Served served ? served.results().size() : 0;
    Chances now = chances;
    double due = ThreadLocalRandom.current().nextDouble();
    for (Write write : writes.subList(0, answered)) {
      double chance = now.of(1, write.carriedBytes());
      due += chance;
      if (due >= 1) {
        due--;
        sample(tenant, write, 1 / chance, 1, write.carriedBytes(), 0);
      }
    }
    return reply;
  }

  /** Ends a round, which has lasted so long, at the node {@code self}. */
  public synchronized void judge(double elapsedSeconds, ClusterMap map, int self) {
    seconds += elapsedSeconds;
    verdicts = verdicts.next(sketch, total, seconds, map, self);
    double perSample = (double) ROUND_MILLIS / 1e3 / seconds / SAMPLES_PER_ROUND;
    chances =
        new Chances(
            1 / Math.max(1, total.operations() * perSample),
            1 / Math.max(MIN_BYTES_PER_SAMPLE, total.bytes * perSample));
    samples = 0;
    seconds *= DECAY;
    total.scale(DECAY);
    sketch.scale(DECAY);
  }

  public List<HotKey> keys() {
    return verdicts.keys();
  }

  /** A command on several keys counts for one of them, at random. */
  private synchronized void sample(
      NamespaceInfo tenant, Command command, double weight, long count, long bytes, long gets) {
    List<byte[]> keys = command.keys();
    if (keys.isEmpty()) {
      return;
    }
    byte[] key = keys.get(ThreadLocalRandom.current().nextInt(keys.size()));
    double operations = weight * (double) count * keys.size();
    boolean writing = command instanceof Write;
    for (Traffic traffic :
        List.of(total, sketch.touch(new Sketch.Name(tenant.id(), new Key(key))))) {
      traffic.add(
          writing ? 0 : operations,
          writing ? operations : 0,
          weight * (double) bytes,
          weight * (double) gets);
    }
    if (++samples > 2 * SAMPLES_PER_ROUND && samples % SAMPLES_PER_ROUND == 0) {
      chances = new Chances(chances.ofOperation / 4, chances.ofByte / 4); // The load has leapt.
    }
  }
}
