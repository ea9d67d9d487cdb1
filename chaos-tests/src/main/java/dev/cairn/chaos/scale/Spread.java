package dev.cairn.chaos.scale;

import static java.util.stream.Collectors.toMap;

import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.testbed.Setup;
import dev.cairn.chaos.testbed.Testbed;
import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.cluster.ClusterSetting;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.NamespaceInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Five nodes, of whose reads one large value takes nine tenths, with the hot zone and without it.
 */
public final class Spread {
  private static final int NODES = 5;
  private static final int CLIENTS = 8;
  private static final int CALLERS_PER_CLIENT = 4;
  private static final int COLD_KEYS = 10_000;
  private static final int HOT_BYTES = 64 << 10;
  private static final long CAP_BYTES = 10 << 20;
  private static final long WARM_UP_MILLIS = 4_000;
  private static final long MEASURED_MILLIS = 8_000;
  private static final double MAX_SHARE = 0.30;
  private static final double MIN_GAIN = 4;

  /** Reads a second, and the part of all bytes that the busiest node sent. */
  private record Figures(double perSecond, double busiestShare) {}

  private final LongAdder reads = new LongAdder();
  private final Testbed bed;
  private final Consumer<String> progress;
  private volatile boolean stopped;

  private Spread(Testbed bed, Consumer<String> progress) {
    this.bed = bed;
    this.progress = progress;
  }

  /** Runs in an empty directory. */
  public static List<Finding> perform(Path directory, Consumer<String> progress)
      throws IOException, InterruptedException {
    try (Testbed bed = new Testbed(directory, new Setup(NODES, false, List.of(), false, null))) {
      bed.await("it was balanced", ClusterStatus::balanced);
      Namespace<String, byte[]> data = open(bed.client());
      data.put("hot", new byte[HOT_BYTES]);
      data.putAll(
          IntStream.range(0, COLD_KEYS)
              .boxed()
              .collect(toMap(i -> "cold" + i, _ -> new byte[100])));
      return new Spread(bed, progress).run();
    }
  }

  private List<Finding> run() throws InterruptedException {
    List<Cairn> clients =
        Stream.generate(() -> bed.connect(Duration.ofSeconds(10))).limit(CLIENTS).toList();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<Void>> callers =
        clients.stream()
            .flatMap(client -> Collections.nCopies(CALLERS_PER_CLIENT, open(client)).stream())
            .map(data -> CompletableFuture.runAsync(() -> read(data), threads))
            .toList();
    try {
      measure("no cap, hot zone off", false);
      Figures free = measure("no cap, hot zone on", true);
      bed.relay().uplinks().cap(CAP_BYTES);
      Figures without = measure("10 MiB/s a node, hot zone off", false);
      Figures with = measure("10 MiB/s a node, hot zone on", true);
      progress.accept(
          "under the cap, the hot zone gives %.2f times the reads"
              .formatted(with.perSecond / without.perSecond));
      List<Finding> findings = new ArrayList<>();
      if (Math.max(free.busiestShare, with.busiestShare) > MAX_SHARE) {
        findings.add(Finding.invalid("a node sent more than 30% of the bytes"));
      }
      if (with.perSecond < MIN_GAIN * without.perSecond) {
        findings.add(Finding.invalid("the hot zone gave less than four times the reads"));
      }
      return findings;
    } finally {
      stopped = true;
      threads.shutdown();
      callers.forEach(CompletableFuture::join);
      clients.forEach(Cairn::close);
    }
  }

  private Figures measure(String name, boolean hotZone) throws InterruptedException {
    bed.client().admin().placement().set(ClusterSetting.HOT_ZONE, hotZone ? 1 : 0);
    Thread.sleep(WARM_UP_MILLIS);
    bed.relay().uplinks().takeCounts();
    reads.reset();
    long startNanos = System.nanoTime();
    Thread.sleep(MEASURED_MILLIS);
    double perSecond = (double) reads.sum() * 1e9 / (double) (System.nanoTime() - startNanos);
    LongSummaryStatistics sent =
        bed.relay().uplinks().takeCounts().values().stream()
            .mapToLong(bytes -> bytes)
            .summaryStatistics();
    var figures = new Figures(perSecond, (double) sent.getMax() / (double) sent.getSum());
    progress.accept(
        "%s: %.0f reads a second; the busiest node sent %.0f%% of the bytes"
            .formatted(name, perSecond, 100 * figures.busiestShare));
    return figures;
  }

  private void read(Namespace<String, byte[]> data) {
    for (Random random = ThreadLocalRandom.current(); !stopped; reads.increment()) {
      var _ =
          data.get(random.nextInt(10) == 0 ? "cold" + random.nextInt(COLD_KEYS) : "hot")
              .orElseThrow();
    }
  }

  private static Namespace<String, byte[]> open(Cairn client) {
    return client.namespace(NamespaceInfo.DEFAULT, Codec.utf8(), Codec.bytes());
  }
}
