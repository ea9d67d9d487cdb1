package dev.cairn.protocol.thread;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;

/** Named threads that do not keep a JVM alive. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory named(String name) {
    return new DefaultThreadFactory(name, true);
  }

  /** One thread, which drops the tasks that are not yet due when it is shut down. */
  public static ScheduledExecutorService timer(String name) {
    var timer = new ScheduledThreadPoolExecutor(1, named(name));
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    return timer;
  }

  public static ExecutorService fixed(String name, int threads) {
    return Executors.newFixedThreadPool(threads, named(name));
  }

  /** As many threads as there are tasks. */
  public static ExecutorService elastic(String name) {
    return Executors.newCachedThreadPool(named(name));
  }
}
