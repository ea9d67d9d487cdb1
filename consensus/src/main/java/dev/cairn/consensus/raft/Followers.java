package dev.cairn.consensus.raft;

import dev.cairn.consensus.time.Clocks;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How far the logs of a leader's followers reach, by their latest answers. Thread-safe. */
final class Followers {
  /** One that has been silent for longer is taken to be down. */
  private static final long FRESH_MILLIS = 3_000;

  /** Three heartbeats and a little. */
  private static final long PROMPT_MILLIS = 400;

  private record Heard(long lastIndex, long atMillis, boolean failedSince) {}

  private final Map<Integer, Heard> latest = new ConcurrentHashMap<>();
  private final Clocks clocks;

  Followers(Clocks clocks) {
    this.clocks = clocks;
  }

  void heard(int node, long lastIndex) {
    latest.put(node, new Heard(lastIndex, clocks.monotonicMillis(), false));
  }

  void failed(int node) {
    latest.computeIfPresent(node, (_, heard) -> new Heard(heard.lastIndex, heard.atMillis, true));
  }

  /** Whether one that is up has yet to reach an index, by log or by snapshot. */
  boolean anyShortOf(long index) {
    long now = clocks.monotonicMillis();
    return latest.values().stream()
        .anyMatch(heard -> heard.lastIndex < index && now - heard.atMillis < FRESH_MILLIS);
  }

  /** How far a follower has got if it is answering right now, and otherwise 0. */
  long reach(int node) {
    Heard heard = latest.get(node);
    return heard == null
            || heard.failedSince
            || clocks.monotonicMillis() - heard.atMillis > PROMPT_MILLIS
        ? 0
        : heard.lastIndex;
  }
}
