package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.time.Duration;
import me.tongfei.progressbar.ProgressBar;

/** A state of the cluster that can be waited for. */
public enum Goal {
  HEALTHY,
  BALANCED;

  public static final Duration DEFAULT_WAIT = Duration.ofSeconds(60);

  /**
   * Waits, even while no node can be reached, and fails as unavailable after the time-out.
   *
   * @param beforeAttempt may throw, to give up early
   */
  public ClusterStatus await(String addresses, Duration timeout, Runnable beforeAttempt) {
    Patience patience = new Patience(timeout);
    String obstacle;
    do {
      beforeAttempt.run();
      try (Cairn cairn = Cairn.builder().timeout(patience.attempt()).connect(addresses)) {
        ClusterStatus status = cairn.admin().status();
        if (this == HEALTHY ? status.healthy() : status.balanced()) {
          return status;
        }
        obstacle = "'cairn status' shows what is missing";
      } catch (CairnException e) {
        obstacle = Failure.from(e).getMessage();
      }
    } while (patience.pause());
    throw new Failure(
        Exit.UNAVAILABLE,
        "not " + Text.word(this) + " after " + Units.format(timeout) + ": " + obstacle);
  }

  ClusterStatus await(ClusterOptions options, Terminal terminal) {
    try (ProgressBar bar =
        terminal.progress("Waiting until " + Text.word(this), Terminal.UNKNOWN)) {
      return await(options.cluster(), options.timeoutOr(DEFAULT_WAIT), bar::step);
    }
  }
}
