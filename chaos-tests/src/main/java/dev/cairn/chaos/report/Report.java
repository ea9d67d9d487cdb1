package dev.cairn.chaos.report;

import static dev.cairn.chaos.report.Svg.escape;

import dev.cairn.chaos.check.Finding;
import dev.cairn.chaos.nemesis.Episode;
import dev.cairn.chaos.run.Run;
import java.util.Locale;

/** One HTML page for a run, which needs no other file and runs no script. */
public final class Report {
  private static final int MAX_FINDINGS = 10;

  @SuppressWarnings("InlineFormatString") // It is a whole page.
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width">
      <title>Chaos run: %1$s</title>
      <style>
      body { font: 15px/1.5 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em; color: #222 }
      svg { width: 100%%; font-size: 12px } line { stroke: #0002 } code { overflow-wrap: anywhere }
      td, th { padding: 2px 16px 2px 0; text-align: left; vertical-align: top }
      .valid { color: #17753a } .invalid, .undecided { color: #b3261e }
      .ok { fill: #2b6cb0; color: #2b6cb0 } .fail { fill: #777; color: #777 }
      .info { fill: #d97706; color: #d97706 } .culprit { fill: #b3261e }
      .fault { fill: #fbd9d6; background: #fbd9d6 } .recovery { fill: #fdf2c4; background: #fdf2c4 }
      </style>
      <h1>Chaos run: <span class="%1$s">%1$s</span></h1>
      <p>%2$s</p>
      <p><code>%3$s</code></p>
      %4$s
      <h2>Latency</h2>
      <p><span class="ok">● ok</span> <span class="fail">● not applied</span> <span class="info">● outcome unknown</span>
      <span class="fault">fault</span> <span class="recovery">recovering</span></p>
      %5$s
      <h2>Successful operations</h2>
      %6$s
      <h2>Faults</h2>
      <table><tr><th>Round<th>From<th>Healed<th>Back after<th>Faults
      %7$s</table>
      </html>
      """;

  private Report() {}

  public static String of(Run run) {
    StringBuilder findings = new StringBuilder();
    for (Finding finding : run.findings().stream().limit(MAX_FINDINGS).toList()) {
      findings.append("<h3 class='invalid'>").append(escape(finding.summary())).append("</h3>\n");
      if (!finding.evidence().isEmpty()) {
        findings.append(new Timeline(finding).svg());
      }
    }
    if (run.findings().size() > MAX_FINDINGS) {
      findings.append("<p>And ").append(run.findings().size() - MAX_FINDINGS).append(" more.</p>");
    }
    StringBuilder rounds = new StringBuilder();
    for (int i = 0; i < run.episodes().size(); i++) {
      Episode episode = run.episodes().get(i);
      rounds.append(
          String.format(
              Locale.ROOT,
              "<tr><td>%d<td>%.1f s<td>%.1f s<td>%d ms<td>%s%n",
              i + 1,
              episode.startMicros() / 1e6,
              episode.healedMicros() / 1e6,
              episode.recoveryMillis(),
              escape(episode)));
    }
    Charts charts = new Charts(run);
    return PAGE.formatted(
        run.verdict(),
        escape(run.summary()),
        escape(run.plan().command()),
        findings,
        charts.latency(),
        charts.throughput(),
        rounds);
  }
}
