package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.time.Duration;

/** A state of the cluster that can be waited for. */
public enum Goal {
  HEALTHY,
  BALANCED;

  /** As {@link Watch#quietly}. */
  public ClusterStatus await(String addresses, Duration timeout, Runnable check) {
    return Watch.quietly(addresses, timeout, check, Text.word(this), this::isReached);
  }

  ClusterStatus await(ClusterOptions options, Terminal terminal) {
    return Watch.shown(options, terminal, Text.word(this), this::isReached);
  }

  private boolean isReached(ClusterStatus status) {
    return this == HEALTHY ? status.healthy() : status.balanced();
  }
}
