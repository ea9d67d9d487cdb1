package dev.cairn.benchmarks.program;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

import com.google.common.io.MoreFiles;
import dev.cairn.cli.Program;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.cli.terminal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where runs keep data and logs. Not in /tmp, which is often memory, where syncing is free. */
public final class Workspace {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "Where data and logs go, which stay only if the run fails. Default: target/benchmarks.")
  private @Nullable Path parent;

  /** What is measured on a cluster, with a directory for anything else. */
  public interface Measuring {
    void run(LocalCluster cluster, Path directory) throws IOException, InterruptedException;
  }

  /** Lends a cluster of three nodes, or as described, once it has settled. */
  public void with(Enum<?> part, UnaryOperator<LocalCluster.Builder> describe, Measuring measuring)
      throws IOException, InterruptedException {
    Path directory = create(Text.word(part));
    try (LocalCluster cluster = describe.apply(LocalCluster.in(directory)).build()) {
      cluster.startAll();
      cluster.awaitBalanced(Duration.ofMinutes(1));
      measuring.run(cluster, directory);
    }
    delete(directory);
  }

  /** A new, empty directory. */
  public Path create(String name) throws IOException {
    Path chosen = parent != null ? parent : Program.root().resolve("target/benchmarks");
    return Files.createTempDirectory(Files.createDirectories(chosen), name + "-").toAbsolutePath();
  }

  public void delete(Path directory) throws IOException {
    MoreFiles.deleteRecursively(directory, ALLOW_INSECURE);
  }
}
