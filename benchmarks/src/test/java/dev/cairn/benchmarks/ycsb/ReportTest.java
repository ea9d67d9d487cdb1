package dev.cairn.benchmarks.ycsb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.benchmarks.ycsb.Report.Line;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final Line TEN_READS = new Line("READ", "Return=OK", 10);
  private static final Line TEN_VERIFIED = new Line("VERIFY", "Return=OK", 10);

  @Test
  void aReadModifyWriteCountsOnce() {
    Line updates = new Line("UPDATE", "Return=OK", 4);
    Line pairs = new Line("READ-MODIFY-WRITE", "Operations", 4);

    assertThat(problems(10, TEN_READS, TEN_VERIFIED, updates, pairs)).isEmpty();
  }

  @Test
  void aWrongValueIsAProblem() {
    Line right = new Line("VERIFY", "Return=OK", 8);
    Line wrong = new Line("VERIFY", "Return=UNEXPECTED_STATE", 2);

    assertThat(problems(10, TEN_READS, right, wrong))
        .contains("VERIFY had Return=UNEXPECTED_STATE 2 times");
  }

  @Test
  void uncheckedReadsAreAProblem() {
    assertThat(problems(10, TEN_READS)).containsExactly("0 of 10 reads were verified");
  }

  @Test
  void aThreadThatNeverRanIsAProblem() {
    assertThat(problems(20, TEN_READS, TEN_VERIFIED))
        .containsExactly("10 of 20 operations succeeded");
  }

  private static List<String> problems(long operations, Line... lines) {
    return new Report(List.of(lines)).problems(operations);
  }
}
