package dev.cairn.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.chaos.nemesis.Fault;
import dev.cairn.chaos.report.Report;
import dev.cairn.chaos.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every workload at once takes two cores. Beside other tests, calls would outlast their clients.
 */
class MixedFaultsIT {
  @Test
  void aShortRunIsValid(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    List<Fault> faults =
        List.of(
            Fault.KILL,
            Fault.PAUSE,
            Fault.ISOLATE_LEADER,
            Fault.ONE_WAY,
            Fault.LOST_REPLIES,
            Fault.CUT_DRIVER);
    Plan plan = new Plan(List.of(Workload.values()), faults, 3, Duration.ofSeconds(18), 3, null);
    Run run = Run.perform(plan, directory, System.out::println);

    assertThat(run.findings()).isEmpty();
    assertThat(directory.resolve("seed")).hasContent("3");
    assertThat(directory.resolve("node-0.log")).isNotEmptyFile();
    assertThat(Report.of(run)).contains("class='fault'", "<circle class='ok'", plan.command());
  }
}
