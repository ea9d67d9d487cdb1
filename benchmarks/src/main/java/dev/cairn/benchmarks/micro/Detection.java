package dev.cairn.benchmarks.micro;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.cli.bench.Dataset;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Level;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.store.hot.Heat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What the detection of hot keys adds to a batch of reads. Divide by the batch for one read. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class Detection {
  private static final int READS = 1 << 14;
  private static final int KEYS = 100_000;

  /**
   * A round ends after so many reads, as at a million a second, so that samples are as frequent as
   * there.
   */
  private static final long READS_PER_ROUND = 1_000 * Heat.ROUND_MILLIS;

  @Param({"1", "64"})
  public int batch;

  /**
   * The part of the reads that one key takes, in per cent. Values are large enough for it to be
   * advised on.
   */
  @Param({"0", "5"})
  public int hotPercent;

  private final Heat heat = new Heat();
  private final ClusterMap map =
      ClusterMap.founding(
          "", List.of(), Members.founding(1, List.of(1)), List.of(), Map.of(), Level.LATEST);
  private final NamespaceInfo tenant = Tenants.FIRST.named(NamespaceInfo.DEFAULT).orElseThrow();
  private final List<List<Read>> batches = new ArrayList<>();
  private Reply reply = new Reply.Moved();
  private long readsInRound;
  private int next;

  @Setup
  public void prepare() {
    Random random = new Random(1);
    Dataset dataset = new Dataset(KEYS, 2 << 10);
    for (int i = 0; i < READS / batch; i++) {
      batches.add(
          Stream.<Read>generate(() ->
                  Read.Get.of(
                      dataset.key(random.nextInt(100) < hotPercent ? 0 : random.nextInt(KEYS))))
              .limit(batch)
              .collect(Collectors.toCollection(ArrayList::new)));
    }
    reply =
        Reply.Served.of(
            new ArrayList<>(
                Collections.nCopies(batch, new Result.Found(dataset.value(0, 0), 1, 0))),
            0);
  }

  @Benchmark
  public Reply batchOfReads() {
    readsInRound += batch;
    if (readsInRound >= READS_PER_ROUND) {
      readsInRound = 0;
      heat.judge(Heat.ROUND_MILLIS / 1e3, map, 1);
    }
    return heat.answered(tenant, batches.get(next++ & (batches.size() - 1)), reply);
  }
}
