package dev.cairn.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.OnOneCluster;
import dev.cairn.cli.Run;
import org.junit.jupiter.api.Test;

class BenchCommandTest extends OnOneCluster {

  @Test
  void everyWorkloadRunsAndUsersKeysAreLeftAlone() {
    shell.run("put", "bench:0000000000", "mine").succeeds();

    String table = bench("--keys 500 --warm-up 200ms --duration 100ms").succeeds();

    assertThat(table.lines().skip(1))
        .allMatch(row -> row.endsWith(" 0"))
        .map(row -> row.substring(0, row.indexOf(' ')))
        .containsExactly("put256", "put32", "put1", "get256", "get32", "get1", "mix50", "mix95");
    assertThat(shell.run("get", "bench:0000000000").succeeds()).isEqualTo("mine");
  }

  @Test
  void loadOnlyWritesTheKeysAskedFor() {
    String json = bench("--load-only --keys 3000 --value-size 1k --output json").succeeds();

    assertThat(json).hasLineCount(1).startsWith("{\"workload\":\"load\",\"operations\":3000,");
    assertThat(shell.run("get", "bench:0000002999", "--namespace", "bench").bytes()).hasSize(1_024);
    assertThat(shell.run("get", "bench:0000003000", "--namespace", "bench").exit()).isEqualTo(3);
  }

  @Test
  void aWrongValueFailsTheRun() {
    bench("--load-only --keys 1").succeeds();
    shell.run("put", "bench:0000000000", "x".repeat(100), "--namespace", "bench").succeeds();

    Run run = bench("--skip-load --keys 1 --workloads get1 --warm-up 0s --duration 300ms");

    run.fails(1, "get1 had", "bench:0000000000 has a wrong value");
    assertThat(run.out()).containsPattern("get1 +0 +0 ");
  }

  @Test
  void badInputIsNamed() {
    bench("--keys 0").fails(2, "--keys");
    bench("--value-size 2m").fails(2, "--value-size");
    bench("--duration 0s").fails(2, "--duration");
    bench("--workloads put7").fails(2, "put7");
    bench("--load-only --skip-load").fails(2, "nothing to do");
  }

  private Run bench(String options) {
    return shell.run(("bench " + options).split(" "));
  }
}
