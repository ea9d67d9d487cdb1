package dev.cairn.cli.admin;

import dev.cairn.cli.options.ClusterOptions;
import dev.cairn.cli.options.Units;
import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.protocol.cluster.ClusterStatus;
import dev.cairn.protocol.cluster.Work;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import me.tongfei.progressbar.ProgressBar;

/** Follows a cluster's status until it is as wanted, even while no node can be reached. */
public final class Watch {
  public static final Duration DEFAULT_WAIT = Duration.ofSeconds(60);

  /** Connects within a time-out. */
  private final Function<Duration, Cairn> connect;

  private final Duration timeout;
  private final boolean renewed;
  private final Consumer<Optional<ClusterStatus>> onLook;

  /**
   * A watch that gives {@code onLook} what each look has found, and lets it throw to give up early.
   *
   * @param renewed whether the time-out starts again whenever an operation makes progress
   */
  private Watch(
      Function<Duration, Cairn> connect,
      Duration timeout,
      boolean renewed,
      Consumer<Optional<ClusterStatus>> onLook) {
    this.connect = connect;
    this.timeout = timeout;
    this.renewed = renewed;
    this.onLook = onLook;
  }

  /**
   * Waits, and fails as unavailable after the time-out. {@code check} may throw, to give up early.
   */
  static ClusterStatus quietly(
      Function<Duration, Cairn> connect,
      Duration timeout,
      Runnable check,
      String state,
      Predicate<ClusterStatus> reached) {
    return new Watch(connect, timeout, false, _ -> check.run()).until(state, reached);
  }

  /**
   * Waits and shows what is under way. Unless the user set a time-out, only a standstill ends it.
   */
  static ClusterStatus shown(
      ClusterOptions options, Terminal terminal, String state, Predicate<ClusterStatus> reached) {
    Set<String> told = new HashSet<>();
    try (ProgressBar bar = terminal.progress("Waiting until " + state, Terminal.UNKNOWN)) {
      return new Watch(
              attempt -> options.login().builder().timeout(attempt).connect(options.cluster()),
              options.timeoutOr(DEFAULT_WAIT),
              !options.hasTimeout(),
              status -> status.ifPresent(seen -> show(seen.operations(), bar, terminal, told)))
          .until(state, reached);
    }
  }

  /**
   * As {@link #shown}, for an order that has been accepted, and so stands even if the wait ends.
   */
  public static ClusterStatus afterOrder(
      ClusterOptions options, Terminal terminal, String state, Predicate<ClusterStatus> reached) {
    try {
      return shown(options, terminal, state, reached);
    } catch (Failure e) {
      throw e.exit() == Exit.UNAVAILABLE ? e.partway("the order stands") : e;
    }
  }

  /**
   * A person gets a bar for the bytes being copied, and a script's log a line for each operation.
   */
  private static void show(
      List<Work> operations, ProgressBar bar, Terminal terminal, Set<String> told) {
    for (Work work : operations) {
      if (told.add(work.action())) {
        terminal.noteAboveProgress(work.action() + ": " + work.reason());
      }
    }
    long totalMebibytes = operations.stream().mapToLong(Work::totalBytes).sum() >> 20;
    bar.maxHint(totalMebibytes == 0 ? Terminal.UNKNOWN : totalMebibytes);
    bar.stepTo(operations.stream().mapToLong(Work::copiedBytes).sum() >> 20);
    bar.setExtraMessage(totalMebibytes == 0 ? "" : "MiB");
  }

  private ClusterStatus until(String state, Predicate<ClusterStatus> reached) {
    Patience patience = new Patience(timeout);
    List<Work> before = List.of();
    String obstacle;
    do {
      Optional<ClusterStatus> found = Optional.empty();
      try (Cairn cairn = connect.apply(patience.attempt())) {
        ClusterStatus status = cairn.admin().status();
        if (reached.test(status)) {
          return status;
        } else if (renewed && !status.operations().equals(before)) {
          patience = new Patience(timeout);
        }
        found = Optional.of(status);
        before = status.operations();
        obstacle =
            status.healthy()
                ? "'cairn balance plan' shows what is left"
                : "'cairn status' shows what is missing";
      } catch (CairnException e) {
        if (e.reason() == CairnException.Reason.DENIED) {
          throw e;
        }
        obstacle = Failure.from(e).getMessage();
      }
      onLook.accept(found);
    } while (patience.pause());
    throw new Failure(
        Exit.UNAVAILABLE, "not " + state + " after " + Units.format(timeout) + ": " + obstacle);
  }
}
