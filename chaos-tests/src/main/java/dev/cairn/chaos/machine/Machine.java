package dev.cairn.chaos.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.random.RandomGenerator;

/** One node's side of the preloaded library, {@code machine.c}. */
public final class Machine {
  private static final int CLOCK_OFFSET = 0;
  private static final int FREE_BYTES = 8;
  private static final int SYNCS_FAIL = 16;
  private static final int CONTROL_BYTES = 24;
  private static final long UNLIMITED = -1;

  private final Path library;
  private final Path data;
  private final Path journal;
  private final ByteBuffer control;

  /** Compiles the library into a directory, with the system's C compiler. */
  public static Path compile(Path directory) throws IOException, InterruptedException {
    Path source = directory.resolve("machine.c");
    Path library = directory.resolve("machine.so");
    try (InputStream text = requireNonNull(Machine.class.getResourceAsStream("machine.c"))) {
      Files.copy(text, source, StandardCopyOption.REPLACE_EXISTING);
    }
    Process compiler =
        new ProcessBuilder(
                "sh",
                "-c",
                "cc -O2 -Wall -Wextra -shared -fPIC -o \"$0\" \"$1\" -ldl -lpthread",
                library.toString(),
                source.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    if (compiler.waitFor() != 0) {
      throw new IOException(
          "faults of disks and clocks need Linux and a C compiler; install gcc, or choose others with --faults: "
              + said.strip());
    }
    return library;
  }

  /** A machine whose disk is the directory {@code data}, and that keeps its notes beside it. */
  public Machine(Path library, Path data) throws IOException {
    this.library = library;
    this.data = Files.createDirectories(data).toRealPath();
    this.journal =
        Files.createDirectories(this.data.resolveSibling(data.getFileName() + ".journal"));
    try (FileChannel file =
        FileChannel.open(
            controlFile(),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      this.control =
          file.map(FileChannel.MapMode.READ_WRITE, 0, CONTROL_BYTES).order(ByteOrder.nativeOrder());
    }
    mendDisk();
  }

  /** What a process needs in its environment to run on this machine. */
  public Map<String, String> environment() {
    return Map.of(
        "LD_PRELOAD", library.toString(),
        "MACHINE_DATA", data + "/",
        "MACHINE_JOURNAL", journal.toString(),
        "MACHINE_CONTROL", controlFile().toString());
  }

  public void shiftClock(Duration offset) {
    control.putLong(CLOCK_OFFSET, offset.toSeconds());
  }

  /** Reports so much free space. With none, no file can grow. */
  public void leaveFree(long bytes) {
    control.putLong(FREE_BYTES, bytes);
  }

  public void failSyncs() {
    control.putLong(SYNCS_FAIL, 1);
  }

  public void mendDisk() {
    leaveFree(UNLIMITED);
    control.putLong(SYNCS_FAIL, 0);
  }

  /** Discards all or some of what was not synced. No process may be running. */
  public void losePower(RandomGenerator random) throws IOException {
    new Journal(journal, data).rollBack(random);
    acceptDisk();
  }

  /** Takes the files as they are now for synced, after the harness itself has changed them. */
  public void acceptDisk() throws IOException {
    new Journal(journal, data).reset();
  }

  private Path controlFile() {
    return data.resolveSibling(data.getFileName() + ".control");
  }
}
