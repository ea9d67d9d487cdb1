package dev.cairn.benchmarks.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/**
 * One setting of {@code valkey-benchmark}.
 *
 * @param command its words, which may hold {@code __rand_int__}
 */
record Load(String command, int connections, int pipeline) {
  private static final int KEYS = 100_000;
  private static final int RUN_SECONDS = 4;

  /** Requests a second. */
  double run(Address server) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "valkey-benchmark",
                "-h",
                server.host(),
                "-p",
                "" + server.port(),
                "--csv",
                "-r",
                "" + KEYS,
                "-c",
                "" + connections,
                "-P",
                "" + pipeline,
                "--duration",
                "" + RUN_SECONDS));
    words.addAll(List.of(command.split(" ", -1)));
    try {
      Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException("valkey-benchmark has failed: " + output);
      }
      return Double.parseDouble(output.substring(output.lastIndexOf('\n')).split("\",\"", -1)[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives every key that a run may read a value. */
  static void fill(Address server, String value) {
    try (Jedis redis = Daemons.connect(server)) {
      for (int first = 0; first < KEYS; first += 1_000) {
        redis.mset(
            IntStream.range(first, first + 1_000)
                .boxed()
                .flatMap(i -> Stream.of("key:%012d".formatted(i), value))
                .toArray(String[]::new));
      }
    }
  }

  @Override
  public String toString() {
    return command.split(" ", 2)[0] + " -c " + connections + " -P " + pipeline;
  }
}
