package dev.cairn.benchmarks.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.benchmarks.trial.Score;
import dev.cairn.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StandingsTest {
  private final Standings standings = new Standings();

  @Test
  void figuresAreMediansAndNoErrorIsDropped() {
    standings.add(new Score("etcd", "put256", 900, 30, 70, 0));
    standings.add(new Score("etcd", "put256", 100, 20, 900, 2));
    standings.add(new Score("etcd", "put256", 200, 90, 80, 0));

    assertThat(standings.medians()).containsExactly(new Score("etcd", "put256", 200, 30, 80, 2));
  }

  @Test
  void peersAreComparedByThroughputOrWithOneCallInFlightByLatency() {
    standings.add(new Score("cairn", "put256", 3_000, 50, 90, 0));
    standings.add(new Score("cairn", "get1", 9_000, 100, 900, 0));
    standings.add(new Score("cairn", "failover", 1, 1_000_000, 1_200_000, 0));
    standings.add(new Score("etcd", "put256", 2_000, 70, 95, 0));
    standings.add(new Score("etcd", "get1", 3_000, 400, 950, 0));
    standings.add(new Score("etcd", "failover", 0.5, 2_000_000, 2_100_000, 0));

    standings.add(new Score("rheakv", "put256", 500, 70, 95, 0));
    assertThat(standings.leads())
        .containsExactly(
            Map.entry("put256", 1.5), Map.entry("get1", 4.0), Map.entry("failover", 2.0));
    assertThat(Chart.of(standings.leads())).contains("width=\"180\"", "1.5×");
    var out = new ByteArrayOutputStream();
    var terminal = new Terminal(InputStream.nullInputStream(), out, out, Map.of(), false, false);
    standings.table().print(terminal);
    terminal.flush();

    assertThat(out.toString(UTF_8))
        .containsPattern("put256 +etcd +2,000 .* 1.50x the ops/s")
        .containsPattern("get1 +etcd +3,000 .* 0.25x the p50")
        .containsPattern("failover +etcd +- .* 0.50x the p50");
  }
}
