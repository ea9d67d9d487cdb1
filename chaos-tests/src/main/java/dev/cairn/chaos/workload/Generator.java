package dev.cairn.chaos.workload;

/** The operations of one workload. Thread-safe. */
public interface Generator {
  /** Does one or two operations. */
  void step(Caller caller);

  /** Reads everything that was written, and says whether it could. */
  boolean finish(Caller caller);
}
