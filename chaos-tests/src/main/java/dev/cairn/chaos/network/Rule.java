package dev.cairn.chaos.network;

import java.util.function.Predicate;

/** What the network does to the frames that a test picks out. */
public record Rule(Predicate<Frame> applies, Action action, long millis) {
  /** As in TCP, bytes are never missing from the middle of a frame, nor out of order. */
  public enum Action {
    /** The frame, and all behind it, waits until the rule is lifted. */
    STALL,
    DELAY,
    /** The frame is never delivered. */
    DROP,
    /** The connection breaks in place of delivering the frame. */
    RESET
  }

  public static Rule stall(Predicate<Frame> applies) {
    return new Rule(applies, Action.STALL, 0);
  }

  public static Rule delay(long millis, Predicate<Frame> applies) {
    return new Rule(applies, Action.DELAY, millis);
  }

  public static Rule drop(Predicate<Frame> applies) {
    return new Rule(applies, Action.DROP, 0);
  }

  public static Rule reset(Predicate<Frame> applies) {
    return new Rule(applies, Action.RESET, 0);
  }
}
