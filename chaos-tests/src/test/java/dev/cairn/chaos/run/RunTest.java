package dev.cairn.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.chaos.check.Checkers;
import dev.cairn.chaos.check.Verdict;
import dev.cairn.chaos.history.Event;
import dev.cairn.chaos.history.History;
import dev.cairn.chaos.nemesis.Fault;
import dev.cairn.chaos.report.Report;
import dev.cairn.chaos.testbed.Breakage;
import dev.cairn.chaos.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  /** With one replica, nothing but the sync stands between a reply and a power cut. */
  @Test
  @Tag("native")
  void aLoneNodeKeepsWhatItAcknowledgedThroughPowerCuts() throws Exception {
    Plan plan = plan(Workload.COUNTER, Fault.POWER_LOSS, 1, 7, null);
    assertThat(Run.perform(plan, directory, System.out::println).findings()).isEmpty();
  }

  @Test
  @Tag("native")
  void catchesAServerThatDoesNotSync() throws Exception {
    assertCaught(plan(Workload.COUNTER, Fault.POWER_LOSS, 1, 1, Breakage.NO_FSYNC), "lost a write");
  }

  @Test
  void catchesAServerThatReadsWithNoProofOfLeadership() throws Exception {
    assertCaught(
        plan(Workload.REGISTER, Fault.ISOLATE_LEADER, 3, 1, Breakage.UNPROVEN_READS),
        "not linearizable");
  }

  @Test
  void catchesAServerWithNoRetryTable() throws Exception {
    assertCaught(
        plan(Workload.COUNTER, Fault.LOST_REPLIES, 1, 1, Breakage.NO_RETRY_TABLE),
        "doubled a write");
  }

  @Test
  void catchesACacheThatMissesUpdates() throws Exception {
    assertCaught(
        plan(Workload.REGISTER, Fault.DELAY, 1, 1, Breakage.STALE_CACHE), "not linearizable");
  }

  @Test
  void catchesCopiesThatAnswerWithoutAsking() throws Exception {
    assertCaught(plan(Workload.HOT, Fault.DELAY, 3, 1, Breakage.STALE_COPIES), "not linearizable");
  }

  @Test
  void aRunThatDidNothingDoesNotPass() {
    Plan plan = plan(Workload.SET, Fault.KILL, 3, 60, null);
    assertThat(
            Verdict.of(
                Run.tooLittleTraffic(plan.workloads(), plan.duration(), History.of(List.of()), 0)))
        .isEqualTo(Verdict.UNDECIDED);
  }

  @Test
  void theReportKeepsAHistorysTextAsText() {
    History history =
        History.of(
            List.of(
                new Event(0, Event.Type.INVOKE, "read", "<b>", null, null, 0),
                new Event(0, Event.Type.OK, "read", "<b>", "<script>", null, 1)));
    String page =
        Report.of(
            new Run(
                plan(Workload.REGISTER, Fault.KILL, 3, 1, null),
                history,
                List.of(),
                Checkers.check(history)));
    assertThat(page)
        .contains("&lt;script&gt;", "class='culprit'")
        .doesNotContain("<script>", "<b>");
  }

  /** A fault shows a bug only with luck in its timing, so further seeds may be needed. */
  private void assertCaught(Plan first, String words) throws Exception {
    List<String> said = new ArrayList<>();
    for (long seed = first.seed();
        seed < first.seed() + 12 && said.stream().noneMatch(Pattern.compile(words).asPredicate());
        seed++) {
      Plan plan =
          new Plan(
              first.workloads(),
              first.faults(),
              seed,
              first.duration(),
              first.nodes(),
              first.breakage());
      Run.perform(
              plan, Files.createDirectory(directory.resolve("seed-" + seed)), System.out::println)
          .findings()
          .stream()
          .filter(finding -> finding.verdict() == Verdict.INVALID)
          .forEach(finding -> said.add(finding.summary()));
    }
    assertThat(said).anyMatch(Pattern.compile(words).asPredicate());
  }

  private static Plan plan(
      Workload workload, Fault fault, int nodes, int seconds, Breakage breakage) {
    return new Plan(
        List.of(workload), List.of(fault), 1, Duration.ofSeconds(seconds), nodes, breakage);
  }
}
