package dev.cairn.chaos.workload;

import dev.cairn.client.Cairn;

/** The operations of one workload. Thread-safe. */
public interface Generator {
  /** Creates what it needs, before any fault. */
  default void prepare(Cairn client) {}

  /** Does one or two operations. */
  void step(Caller caller);

  /** Reads everything that was written, and says whether it could. */
  boolean finish(Caller caller);

  /** Ends what it has running in the background. */
  default void stop() {}
}
