package dev.cairn.benchmarks.trial;

import dev.cairn.cli.bench.Measurement;

/** A system's result on a workload, with the names that it has in JSON. */
public record Score(
    String system,
    String workload,
    double opsPerSecond,
    long p50Micros,
    long p99Micros,
    long errors) {

  static Score of(String system, String workload, Measurement run) {
    return new Score(
        system, workload, run.opsPerSecond(), run.p50Micros(), run.p99Micros(), run.errors());
  }
}
