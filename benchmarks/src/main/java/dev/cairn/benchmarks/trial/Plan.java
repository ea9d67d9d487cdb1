package dev.cairn.benchmarks.trial;

import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.DatasetOptions;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.options.Spelling;
import dev.cairn.cli.options.Units;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What is measured of each system, and for how long. */
public final class Plan {
  public static final String FAILOVER = "failover";

  private static final List<String> KNOWN =
      Stream.concat(Arrays.stream(Workload.values()).map(Workload::toString), Stream.of(FAILOVER))
          .toList();

  @Option(
      names = "--workloads",
      paramLabel = "W",
      split = ",",
      description =
          "Of put256, put32, put1, get256, get32, get1, mix50, mix95 and failover. Default: all.")
  private List<String> names = KNOWN;

  @Option(names = "--warm-up", paramLabel = "D", description = "For each system. Default: 60s.")
  Duration warmUp = Duration.ofSeconds(60);

  @Option(names = "--duration", paramLabel = "D", description = "Of each run. Default: 4s.")
  Duration duration = Duration.ofSeconds(4);

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each workload. Default: 3.")
  int rounds = 3;

  @Option(names = "--kills", paramLabel = "N", description = "Leaders for failover. Default: 5.")
  int kills = 5;

  @Option(
      names = "--cache-size",
      paramLabel = "SIZE",
      converter = Units.Size.class,
      description = "Of each Cairn node, in place of the default.")
  @Nullable Long cacheBytes;

  @Mixin private DatasetOptions data;

  /** Throws at anything that a trial could not run. */
  public void check() {
    for (String name : names) {
      if (!KNOWN.contains(name)) {
        throw new IllegalArgumentException(Spelling.unknown("workload", name, KNOWN));
      }
    }
    if (duration.isZero() || rounds < 1 || kills < 1) {
      throw new IllegalArgumentException("--duration, --rounds and --kills must be above zero");
    }
    var _ = dataset();
  }

  Dataset dataset() {
    return data.dataset();
  }

  List<Workload> workloads() {
    return Arrays.stream(Workload.values()).filter(w -> names.contains(w.toString())).toList();
  }

  boolean includesFailover() {
    return names.contains(FAILOVER);
  }
}
