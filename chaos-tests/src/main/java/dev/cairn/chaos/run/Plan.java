package dev.cairn.chaos.run;

import static java.util.stream.Collectors.joining;

import dev.cairn.chaos.nemesis.Fault;
import dev.cairn.chaos.testbed.Breakage;
import dev.cairn.chaos.testbed.Setup;
import dev.cairn.chaos.workload.Workload;
import dev.cairn.cli.options.Units;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What a run does. The seed decides the faults' order, victims and lengths, and the settings. */
public record Plan(
    List<Workload> workloads,
    List<Fault> faults,
    long seed,
    Duration duration,
    int nodes,
    @Nullable Breakage breakage) {
  public Plan {
    if (nodes < 1 || nodes > 9 || duration.isZero()) {
      throw new IllegalArgumentException("--nodes lies between 1 and 9, and --duration above zero");
    } else if (nodes < 3
        && faults.stream()
            .anyMatch(fault -> fault.isLasting() || fault == Fault.CLOCK || needsSpare(fault))) {
      throw new IllegalArgumentException(
          "clock, damage, wipe, join, drain and move need three nodes or more; choose others with --faults");
    }
  }

  /** Logs and caches are mostly tiny, so that a short run has snapshots and misses. */
  Setup setup() {
    RandomGenerator random = new SplittableRandom(~seed);
    List<String> flags =
        List.of(
            "--log-size",
            List.of("32k", "128k", "32m").get(random.nextInt(3)),
            "--cache-size",
            random.nextBoolean() ? "32k" : "64m",
            "--reads",
            random.nextInt(4) == 0 ? "quorum" : "lease",
            "--set",
            "repair-after="
                + (random.nextInt(3) == 0 ? "2s" : "5m")
                + ",snapshot-rate="
                + (random.nextBoolean() ? "4m" : "1g"));
    return new Setup(
        nodes,
        faults.stream().anyMatch(Plan::needsSpare),
        flags,
        faults.stream().anyMatch(Fault::needsMachine),
        breakage);
  }

  /** The command that repeats the run. */
  public String command() {
    return "chaos-tests/chaos run --seed %d --duration %s --nodes %d --workload %s --faults %s%s"
        .formatted(
            seed,
            Units.format(duration),
            nodes,
            names(workloads),
            names(faults),
            breakage == null ? "" : " --break " + breakage);
  }

  private static boolean needsSpare(Fault fault) {
    return fault.reshapes() && fault != Fault.SPLIT;
  }

  private static String names(List<?> values) {
    return values.stream().map(Object::toString).collect(joining(","));
  }
}
