package dev.cairn.benchmarks.program;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

import com.google.common.io.MoreFiles;
import dev.cairn.cli.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

  /** A new, empty directory. */
  public Path create(String name) throws IOException {
    Path chosen = parent != null ? parent : Program.root().resolve("target/benchmarks");
    return Files.createTempDirectory(Files.createDirectories(chosen), name + "-").toAbsolutePath();
  }

  public void delete(Path directory) throws IOException {
    MoreFiles.deleteRecursively(directory, ALLOW_INSECURE);
  }
}
