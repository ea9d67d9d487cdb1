package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.protocol.cluster.ClusterStatus;
import java.time.Duration;
import java.util.function.Function;

/** A state of the cluster that can be waited for. */
public enum Goal {
  HEALTHY,
  BALANCED;

  /** As {@link Watch#quietly}. */
  public ClusterStatus await(Function<Duration, Cairn> connect, Duration timeout, Runnable check) {
    return Watch.quietly(connect, timeout, check, Text.word(this), this::isReached);
  }

  ClusterStatus await(ClusterOptions options, Terminal terminal) {
    return Watch.shown(options, terminal, Text.word(this), this::isReached);
  }

  private boolean isReached(ClusterStatus status) {
    return this == HEALTHY ? status.healthy() : status.balanced();
  }
}
