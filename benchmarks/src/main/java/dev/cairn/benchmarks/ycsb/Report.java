package dev.cairn.benchmarks.ycsb;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import tools.jackson.databind.ObjectMapper;

/** What YCSB exported about one phase. YCSB itself exits with 0 whatever happened. */
record Report(List<Line> lines) {
  private static final String RETURN = "Return=";
  private static final String OK = RETURN + "OK";

  record Line(String metric, String measurement, double value) {}

  static Report read(Path file) throws IOException {
    return new Report(List.of(new ObjectMapper().readValue(file.toFile(), Line[].class)));
  }

  double opsPerSecond() {
    return find("OVERALL", "Throughput(ops/sec)").orElse(0);
  }

  OptionalDouble p99Micros(String metric) {
    return find(metric, "99thPercentileLatency(us)");
  }

  long verified() {
    return succeeded("VERIFY");
  }

  /** Calls that failed, reads that were not verified, and operations that were never made. */
  List<String> problems(long operations) {
    List<String> problems = new ArrayList<>();
    for (Line line : lines) {
      if (line.measurement().startsWith(RETURN) && !line.measurement().equals(OK)) {
        problems.add(
            "%s had %s %d times".formatted(line.metric(), line.measurement(), (long) line.value()));
      }
    }
    if (verified() != succeeded("READ")) {
      problems.add(verified() + " of " + succeeded("READ") + " reads were verified");
    }
    // A read-modify-write is one operation, and is also counted as a read and as an update.
    long pairs = (long) find("READ-MODIFY-WRITE", "Operations").orElse(0);
    long done = succeeded("READ") + succeeded("UPDATE") + succeeded("INSERT") - pairs;
    if (done != operations) {
      problems.add(done + " of " + operations + " operations succeeded");
    }
    return problems;
  }

  private long succeeded(String metric) {
    return (long) find(metric, OK).orElse(0);
  }

  private OptionalDouble find(String metric, String measurement) {
    return lines.stream()
        .filter(line -> line.metric().equals(metric) && line.measurement().equals(measurement))
        .mapToDouble(Line::value)
        .findAny();
  }
}
