package dev.cairn.benchmarks.micro;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Popularity;
import dev.cairn.store.engine.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Lookups a microsecond in a read cache that holds every key. Each reads both ends of its value.
 */
@State(Scope.Thread)
@OutputTimeUnit(MICROSECONDS)
@OperationsPerInvocation(Lookups.BATCH)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class Lookups {
  static final int BATCH = 64;
  private static final int KEYS = 1_000_000;
  private static final int BATCHES = 1 << 15;

  @Param({"0", "0.99", "1.22"})
  public double skew;

  @Param public Index.Kind kind = Index.Kind.HOT_RING;

  private final List<List<Key>> batches = new ArrayList<>();
  private int next;
  private Index index = Index.of(kind, 0);

  @Setup
  public void prepare() {
    index = Index.of(kind, 256 << 20);
    Dataset dataset = new Dataset(KEYS, 100);
    for (int number = 0; number < KEYS; number++) {
      index.fill().accept(Index.key(dataset, number), dataset.value(number, 0));
    }
    Random random = new Random(1);
    Popularity popularity = Index.popularity(KEYS, skew);
    for (int i = 0; i < BATCHES; i++) {
      batches.add(
          Stream.generate(() -> Index.key(dataset, popularity.pick(random))).limit(BATCH).toList());
    }
    System.gc();
  }

  @Benchmark
  public int oneByOne() {
    return read(batch());
  }

  /** As a node reads a batch. Caffeine has no way to fetch ahead. */
  @Benchmark
  public int inBatches() {
    List<Key> keys = batch();
    index.warm().accept(keys);
    return read(keys);
  }

  /** In order, or fetching the keys themselves would take longer than looking them up. */
  private List<Key> batch() {
    return batches.get(next++ & (BATCHES - 1));
  }

  private int read(List<Key> keys) {
    int sum = 0;
    for (Key key : keys) {
      byte[] value = requireNonNull(index.get().apply(key));
      sum += value[0] + value[value.length - 1];
    }
    return sum;
  }
}
