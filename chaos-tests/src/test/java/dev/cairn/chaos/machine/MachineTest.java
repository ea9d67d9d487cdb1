package dev.cairn.chaos.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("native")
class MachineTest {
  @TempDir Path directory;

  @Test
  void aPowerCutKeepsWhatWasSyncedAndCanLoseAnythingElse() throws Exception {
    Path library = Machine.compile(directory);
    Set<String> outcomes = new HashSet<>();
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 40; trial++) {
      Path disk = directory.resolve("disk" + trial);
      Machine machine = new Machine(library, disk);
      run(
          machine,
          disk,
          "printf synced > a; printf named > b; sync a b .; printf X 1<> a; printf more >> a; mv b c");

      machine.losePower(random);

      String text = Files.readString(disk.resolve("a"));
      assertThat(text).matches("[sX]ynced(m(o(re?)?)?)?");
      assertThat(disk.resolve(Files.exists(disk.resolve("b")) ? "b" : "c")).hasContent("named");
      outcomes.add(text);
      outcomes.add(Files.exists(disk.resolve("b")) ? "rename lost" : "rename kept");
    }
    assertThat(outcomes).contains("synced", "Xyncedmore", "rename lost", "rename kept");
  }

  @Test
  void theClockAndTheDiskObey() throws Exception {
    Path disk = directory.resolve("disk");
    Machine machine = new Machine(Machine.compile(directory), disk);
    machine.shiftClock(Duration.ofDays(1));
    machine.leaveFree(0);
    machine.failSyncs();

    assertThat(Long.parseLong(run(machine, disk, "date +%s")) - Instant.now().getEpochSecond())
        .isBetween(86_300L, 86_400L);
    assertThat(run(machine, disk, "echo x | dd of=a")).contains("No space left");
    assertThat(run(machine, disk, "sync .")).contains("Input/output error");
  }

  private static String run(Machine machine, Path disk, String script) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", script).directory(disk.toFile()).redirectErrorStream(true);
    shell.environment().putAll(machine.environment());
    shell.environment().put("LC_ALL", "C");
    return new String(shell.start().getInputStream().readAllBytes(), UTF_8).strip();
  }
}
