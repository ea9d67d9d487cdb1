package dev.cairn.benchmarks.model;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.bench.Pace;
import dev.cairn.client.AsyncNamespace;
import dev.cairn.client.Cairn;
import dev.cairn.client.Change;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Range;
import dev.cairn.client.SubKeys;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import dev.cairn.protocol.cluster.NamespaceInfo;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Measurements on a cluster that nothing else uses. Each gives its result in a line. */
@SuppressWarnings("FutureReturnValueIgnored") // What counts is seen elsewhere.
final class Trials {
  private static final int KEYS = 100_000;
  private static final String VALUE = "x".repeat(100);
  private static final long WARM_UP_SECONDS = 20;
  private static final long SECONDS_MEASURED = 10;

  /** Under steady writes, the compilers of three nodes take a third of two cores for a minute. */
  private static final long COMPILED_SECONDS = 90;

  private Trials() {}

  /** The two keys share a slot, and are read in turn. */
  static String ranges(String addresses) {
    try (Cairn cairn = Cairn.connect(addresses)) {
      Namespace<String, String> data = cairn.namespace(NamespaceInfo.DEFAULT);
      SubKeys<String, String> large = fill(data.subKeys("{r}large"), 1_000_000);
      SubKeys<String, String> small = fill(data.subKeys("{r}small"), 100);
      Random random = new Random(1);
      Histogram ofLarge = new Histogram(3);
      Histogram ofSmall = new Histogram(3);
      for (int i = 0; i < 20_000; i++) {
        if (i == 10_000) {
          List.of(ofLarge, ofSmall).forEach(Histogram::reset);
        }
        Range<String> somewhere = Range.<String>all().from(subKey(random.nextInt(1_000_000 - 100)));
        ofLarge.recordValue(micros(() -> large.range(somewhere, 100)));
        ofSmall.recordValue(micros(() -> small.range(Range.all(), 100)));
      }
      return "range of 100: median %d us out of a million, %d us out of 100, %.2fx; deleting the key: %d us and %d us"
          .formatted(
              ofLarge.getValueAtPercentile(50),
              ofSmall.getValueAtPercentile(50),
              (double) ofLarge.getValueAtPercentile(50) / (double) ofSmall.getValueAtPercentile(50),
              micros(() -> data.delete("{r}large")),
              micros(() -> data.delete("{r}small")));
    }
  }

  /** From just before a write is issued until another client's watch returns it. */
  static String watch(String addresses) {
    try (Cairn writer = Cairn.connect(addresses);
        Cairn reader = Cairn.connect(addresses)) {
      writer
          .admin()
          .createNamespace("watched", NamespaceOptions.none().changes(Duration.ofHours(1)));
      AsyncNamespace<String, String> data = writer.namespace("watched").async();
      Histogram delays = new Histogram(3);
      Recorder writes = new Recorder(3);
      long startNanos = System.nanoTime();
      try (Watch<String, String> watch = reader.namespace("watched").watch(Watched.all());
          var _ =
              new Pace(
                  10_000,
                  i -> {
                    long nanos = System.nanoTime();
                    var written = data.put("key" + i % KEYS, nanos + VALUE);
                    if (NANOSECONDS.toSeconds(nanos - startNanos) >= COMPILED_SECONDS) {
                      written.thenRun(() ->
                          writes.recordValue(NANOSECONDS.toMicros(System.nanoTime() - nanos)));
                    }
                  })) {
        for (long seconds = 0;
            seconds < COMPILED_SECONDS + SECONDS_MEASURED;
            seconds = NANOSECONDS.toSeconds(System.nanoTime() - startNanos)) {
          Change<String, String> change = watch.take();
          String value = change.value().orElseThrow();
          if (seconds >= COMPILED_SECONDS) {
            delays.recordValue(
                NANOSECONDS.toMicros(
                    System.nanoTime()
                        - Long.parseLong(value.substring(0, value.length() - VALUE.length()))));
          }
        }
      }
      return "watch: %d changes a second, delivered after %s ms at the median and %s ms at p99; the writes' own p99 is %s ms"
          .formatted(
              delays.getTotalCount() / SECONDS_MEASURED,
              Figures.millis(delays.getValueAtPercentile(50)),
              Figures.millis(delays.getValueAtPercentile(99)),
              Figures.millis(writes.getIntervalHistogram().getValueAtPercentile(99)));
    }
  }

  /** One tenant writes at ten times its limit, and another makes one call at a time. */
  static String limits(String addresses) {
    long limit = 2_000;
    try (Cairn quiet = Cairn.connect(addresses);
        Cairn loud = Cairn.builder().timeout(Duration.ofSeconds(1)).connect(addresses)) {
      quiet.admin().createNamespace("flooded", NamespaceOptions.none().maxOps(limit));
      AsyncNamespace<String, String> flooded = loud.namespace("flooded").async();
      Namespace<String, String> data = quiet.namespace(NamespaceInfo.DEFAULT);
      LongAdder served = new LongAdder();
      LongConsumer flood = i -> flooded.put("key" + i % KEYS, VALUE).thenRun(served::increment);
      try (var _ = new Pace(10 * limit, flood)) {
        p99Micros(data, WARM_UP_SECONDS);
      }
      p99Micros(data, 2);
      long normal = p99Micros(data, SECONDS_MEASURED);
      try (var _ = new Pace(10 * limit, flood)) {
        p99Micros(data, 2);
        served.reset();
        long beside = p99Micros(data, SECONDS_MEASURED);
        return "limit: %d a second served of %d allowed; the quiet tenant's p99 is %s ms against %s ms, %.2fx"
            .formatted(
                served.sum() / SECONDS_MEASURED,
                limit,
                Figures.millis(beside),
                Figures.millis(normal),
                (double) beside / (double) normal);
      }
    }
  }

  /** Of puts and gets in turn. */
  private static long p99Micros(Namespace<String, String> data, long seconds) {
    Histogram times = new Histogram(3);
    long endNanos = System.nanoTime() + SECONDS.toNanos(seconds);
    for (int i = 0; System.nanoTime() - endNanos < 0; i++) {
      String key = "key" + i % KEYS;
      times.recordValue(micros(() -> data.put(key, VALUE)));
      times.recordValue(micros(() -> data.get(key)));
    }
    return times.getValueAtPercentile(99);
  }

  private static SubKeys<String, String> fill(SubKeys<String, String> subKeys, int count) {
    for (int first = 0; first < count; first += 10_000) {
      subKeys.putAll(
          IntStream.range(first, Math.min(count, first + 10_000))
              .boxed()
              .collect(toMap(Trials::subKey, _ -> VALUE)));
    }
    return subKeys;
  }

  private static String subKey(int number) {
    return Integer.toString(10_000_000 + number);
  }

  private static long micros(Runnable call) {
    long startNanos = System.nanoTime();
    call.run();
    return NANOSECONDS.toMicros(System.nanoTime() - startNanos);
  }
}
