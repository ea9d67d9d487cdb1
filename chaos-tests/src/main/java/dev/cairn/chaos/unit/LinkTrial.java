package dev.cairn.chaos.unit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.chaos.check.Checkers;
import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.history.History;
import dev.cairn.chaos.history.Recorder;
import dev.cairn.chaos.network.Rule;
import dev.cairn.chaos.network.Uplinks;
import dev.cairn.chaos.workload.Traffic;
import dev.cairn.chaos.workload.Workload;
import dev.cairn.cli.bench.Pace;
import dev.cairn.cli.bench.Popularity;
import dev.cairn.cli.bench.Zipf;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.AsyncNamespace;
import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.LinkStatus;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Measures a link over 50 ms of round trip, at half the rate that its source can take alone. */
public final class LinkTrial {
  private static final int KEYS = 100_000;
  private static final int VALUE_BYTES = 100;
  private static final int IN_FLIGHT = 256;
  private static final long ONE_WAY_MILLIS = 25;
  private static final long OUTAGE_SECONDS = 60;

  private final List<Finding> findings = new ArrayList<>();
  private final LongAdder written = new LongAdder();
  private final LongAdder failed = new LongAdder();
  private final LongAccumulator slowestNanos = new LongAccumulator(Math::max, 0);
  private final TwoUnits units;
  private final Cairn both;
  private final AsyncNamespace<String, byte[]> data;
  private final Consumer<String> progress;

  private LinkTrial(TwoUnits units, Cairn both, Consumer<String> progress) {
    this.units = units;
    this.both = both;
    this.data = both.namespace(NamespaceInfo.DEFAULT, Codec.utf8(), Codec.bytes()).async();
    this.progress = progress;
  }

  /** Runs in an empty directory. */
  public static List<Finding> perform(Path directory, Consumer<String> progress)
      throws IOException, InterruptedException {
    try (TwoUnits units = new TwoUnits(directory, 3, false, List.of("-Xmx1g"));
        Cairn both = units.connect(0, Duration.ofSeconds(30))) {
      LinkTrial trial = new LinkTrial(units, both, progress);
      trial.run(directory.resolve("history.jsonl"));
      return trial.findings;
    }
  }

  private void run(Path history) throws IOException, InterruptedException {
    flatOut(45);
    long rate = flatOut(10) / 2;
    progress.accept("alone, the source takes " + 2 * rate + " writes a second");
    delay();
    long startNanos = System.nanoTime();
    units.link();
    progress.accept(
        "the first copy of %,d keys took %d ms".formatted(KEYS, millisSince(startNanos)));
    try (Pace load = pace(rate, random -> random.nextInt(KEYS))) {
      Thread.sleep(40_000);
      long[] lags = probe(300);
      judge(
          "at %d writes a second, lag is %d ms at the median, and at the 99th percentile"
              .formatted(rate, lags[150]),
          lags[296],
          1_000);
      progress.accept("uniform keys: %.0f bytes a write cross the link".formatted(bytesPerWrite()));
      outage();
      switchBackAndForth(history);
    }
    try (Pace load = pace(rate, new Zipf(KEYS))) {
      progress.accept("Zipf 0.99: %.0f bytes a write cross the link".formatted(bytesPerWrite()));
    }
    units.awaitEqual();
    long[] lone = probe(50);
    judge(
        "a lone write arrives after %d ms at the median, and at the most".formatted(lone[25]),
        lone[49],
        200);
  }

  private void outage() throws InterruptedException {
    units.imposeOnLink(Rule::reset);
    SECONDS.sleep(OUTAGE_SECONDS);
    LinkStatus.Lag lag = lag();
    units.heal();
    delay();
    long startNanos = System.nanoTime();
    units.await("the link had caught up", () -> lag().age().toMillis() < 1_000);
    judge(
        "an outage left it %d s and %s behind, and it caught up in"
            .formatted(lag.age().toSeconds(), Text.size(lag.bytes())),
        millisSince(startNanos),
        1_000 * OUTAGE_SECONDS);
  }

  private void switchBackAndForth(Path history) throws IOException, InterruptedException {
    try (Recorder recorder = new Recorder(history);
        Traffic traffic =
            new Traffic(
                List.of(both, both),
                List.of(),
                List.of(),
                List.of(Workload.REGISTER, Workload.COUNTER),
                recorder,
                1)) {
      Thread.sleep(2_000);
      slowestNanos.reset();
      for (int unit : List.of(1, 0, 1, 0)) {
        units.admin(unit).bringHome(SlotRange.ALL);
        Thread.sleep(4_000);
      }
      judge(
          "over four switches, the slowest write took",
          NANOSECONDS.toMillis(slowestNanos.get()),
          2_000);
      failed.add(traffic.finish(both) ? 0 : 1);
    }
    History recorded = History.read(history);
    findings.addAll(Checkers.check(recorded));
    failed.add(recorded.operations().stream().filter(operation -> !operation.isOk()).count());
    progress.accept(
        failed + " operations failed; " + recorded.operations().size() + " were checked");
    if (failed.sum() > 0) {
      findings.add(Finding.invalid("operations failed"));
    }
  }

  /** The milliseconds from issuing each of some writes until the other unit has it, sorted. */
  private long[] probe(int count) throws InterruptedException {
    Namespace<String, String> source = units.data(0);
    Namespace<String, String> copy = units.data(1).localCopy();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<Long>> probes = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String key = "probe" + UUID.randomUUID();
      probes.add(
          CompletableFuture.supplyAsync(
              () -> {
                long startNanos = System.nanoTime();
                source.put(key, "");
                while (copy.get(key).isEmpty()) {
                  LockSupport.parkNanos(MILLISECONDS.toNanos(5));
                }
                return millisSince(startNanos);
              },
              threads));
      Thread.sleep(150);
    }
    threads.shutdown();
    return probes.stream().mapToLong(CompletableFuture::join).sorted().toArray();
  }

  private double bytesPerWrite() throws InterruptedException {
    Thread.sleep(2_000);
    Uplinks uplinks = units.bed(0).relay().uplinks();
    long bytes = uplinks.bytesToUnits();
    long writes = written.sum();
    Thread.sleep(10_000);
    return (double) (uplinks.bytesToUnits() - bytes) / (double) (written.sum() - writes);
  }

  /** Gives the writes a second. */
  private long flatOut(int seconds) throws InterruptedException {
    Semaphore room = new Semaphore(IN_FLIGHT);
    long before = written.sum();
    for (long startNanos = System.nanoTime(); millisSince(startNanos) < 1_000L * seconds; ) {
      room.acquire();
      var _ = write(random -> random.nextInt(KEYS)).thenRun(room::release);
    }
    return (written.sum() - before) / seconds;
  }

  private Pace pace(long rate, Popularity keys) {
    return new Pace(
        rate,
        _ -> {
          var _ = write(keys);
        });
  }

  /** Values are random, so compression saves nothing of them. */
  private CompletableFuture<?> write(Popularity keys) {
    byte[] value = new byte[VALUE_BYTES];
    ThreadLocalRandom.current().nextBytes(value);
    long startNanos = System.nanoTime();
    return data.put("key-" + (100_000_000_000L + keys.pick(ThreadLocalRandom.current())), value)
        .handle((_, error) -> {
          slowestNanos.accumulate(System.nanoTime() - startNanos);
          (error == null ? written : failed).increment();
          return true;
        });
  }

  private LinkStatus.Lag lag() {
    return units.admin(0).status().flows().get(0).lag().orElseThrow();
  }

  private void delay() {
    units.imposeOnLink(link -> Rule.delay(ONE_WAY_MILLIS, link));
  }

  private void judge(String what, long millis, long limitMillis) {
    progress.accept(what + " " + millis + " ms");
    if (millis >= limitMillis) {
      findings.add(Finding.invalid(what + " " + millis + " ms, and the limit is " + limitMillis));
    }
  }

  private static long millisSince(long startNanos) {
    return NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }
}
