package dev.cairn.benchmarks.survey;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import dev.cairn.cli.bench.CairnStore;
import dev.cairn.cli.bench.Dataset;
import dev.cairn.cli.bench.Driver;
import dev.cairn.cli.bench.Figures;
import dev.cairn.cli.bench.Measurement;
import dev.cairn.cli.bench.Store;
import dev.cairn.cli.bench.Workload;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Writes at full rate, and says each minute how the nodes are. It reads their memory as Linux gives
 * it.
 */
record Soak(LocalCluster cluster, Terminal terminal) {
  void run(Dataset dataset, Duration duration) throws IOException, InterruptedException {
    try (Store store = new CairnStore(Cairn.connect(cluster.addresses()))) {
      Driver driver = new Driver(store, dataset, terminal);
      long electionsBefore = elections();
      driver.load();
      for (int minute = 1; minute <= duration.toMinutes(); minute++) {
        Measurement run = driver.run(Workload.PUT256, Duration.ofMinutes(1));
        terminal.println(
            "minute %d: %s writes a second, the slowest %d ms, %d errors; %d elections so far; the most of any node: %d MiB of memory, %d of data, %d of log"
                .formatted(
                    minute,
                    Figures.whole(run.opsPerSecond()),
                    run.maxMicros() / 1_000,
                    run.errors(),
                    elections() - electionsBefore,
                    mostMib(this::residentBytes),
                    mostMib(node -> bytesIn(node, "store")),
                    mostMib(node -> bytesIn(node, "log"))));
        terminal.flush();
      }
    }
  }

  private long elections() throws IOException {
    long count = 0;
    for (int node = 0; node < cluster.size(); node++) {
      count +=
          Files.readAllLines(cluster.logFile(node)).stream()
              .filter(line -> line.contains("Leading group"))
              .count();
    }
    return count;
  }

  private long mostMib(IntToLongFunction bytes) {
    return IntStream.range(0, cluster.size()).mapToLong(bytes).max().orElseThrow() >> 20;
  }

  private long residentBytes(int node) {
    try {
      return Long.parseLong(
              Files.readString(Path.of("/proc", "" + cluster.pid(node), "status"))
                  .replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"))
          << 10;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long bytesIn(int node, String directory) {
    return Streams.stream(
            MoreFiles.fileTraverser().breadthFirst(cluster.dataDir(node).resolve(directory)))
        .mapToLong(file -> file.toFile().length())
        .sum();
  }
}
