package dev.cairn.cli.bench;

import dev.cairn.cli.terminal.Failure;
import dev.cairn.cli.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import me.tongfei.progressbar.ProgressBar;

/** Loads a store and runs workloads on it, the same way whatever the store. */
public final class Driver {
  private static final int LOAD_CALLS = 1_024;
  private static final int LOAD_BYTES = 16 << 20;
  private static final Duration WARM_UP_TURN = Duration.ofSeconds(2);

  private final Store store;
  private final Dataset dataset;
  private final Terminal terminal;

  public Driver(Store store, Dataset dataset, Terminal terminal) {
    this.store = store;
    this.dataset = dataset;
    this.terminal = terminal;
  }

  /** Writes every key once, and throws at the first write that fails. */
  public Measurement load() throws InterruptedException {
    ClosedLoop loop = new ClosedLoop(store, dataset, 0);
    AtomicInteger next = new AtomicInteger();
    ClosedLoop.Script script =
        (_, _) -> {
          int key = next.getAndIncrement();
          return key < dataset.keys() && !loop.hasFailed() ? key : ClosedLoop.DONE;
        };
    try (ProgressBar bar = terminal.progress("load", dataset.keys())) {
      int callers = Math.min(LOAD_CALLS, LOAD_BYTES / dataset.valueBytes());
      Measurement load = loop.run(callers, script, bar::stepTo);
      if (load.firstError() != null) {
        throw Failure.from(load.firstError());
      }
      return load;
    }
  }

  /**
   * Runs the workloads in short turns, so that compilers have seen them all before any is measured.
   * Throws after a turn with an error, which no measurement would show.
   */
  public void warmUp(List<Workload> workloads, Duration duration) throws InterruptedException {
    long turns = workloads.size() * (1 + duration.dividedBy(WARM_UP_TURN) / workloads.size());
    try (ProgressBar bar = terminal.progress("warm-up", turns)) {
      for (int turn = 0; turn < turns; turn++, bar.step()) {
        Workload workload = workloads.get(turn % workloads.size());
        Throwable error = run(workload, duration.dividedBy(turns), () -> {}).firstError();
        if (error != null) {
          throw Failure.from(error);
        }
      }
    }
  }

  /** Makes calls for so long, then waits for those in flight, which count with their time. */
  public Measurement run(Workload workload, Duration duration) throws InterruptedException {
    try (ProgressBar bar = terminal.progress(workload.toString(), duration.toSeconds())) {
      return run(
          workload,
          duration,
          () -> bar.stepTo(Math.min(bar.getTotalElapsed().toSeconds(), bar.getMax())));
    }
  }

  private Measurement run(Workload workload, Duration duration, Runnable tick)
      throws InterruptedException {
    ClosedLoop loop = new ClosedLoop(store, dataset, workload.readPercent());
    Popularity popularity = workload.popularity(dataset.keys());
    long endNanos = System.nanoTime() + duration.toNanos();
    return loop.run(
        workload.inFlight(),
        (nowNanos, random) -> nowNanos - endNanos < 0 ? popularity.pick(random) : ClosedLoop.DONE,
        _ -> tick.run());
  }
}
