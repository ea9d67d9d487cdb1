package dev.cairn.consensus.raft;

import dev.cairn.consensus.time.Clocks;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How far the logs of a leader's followers reach, by their latest answers. Thread-safe. */
final class Followers {
  /** One that has been silent for longer is taken to be down. */
  private static final long FRESH_MILLIS = 3_000;

  private record Heard(long lastIndex, long atMillis) {}

  private final Map<Integer, Heard> latest = new ConcurrentHashMap<>();
  private final int voters;
  private final Clocks clocks;

  Followers(int voters, Clocks clocks) {
    this.voters = voters;
    this.clocks = clocks;
  }

  void heard(int node, long lastIndex) {
    latest.put(node, new Heard(lastIndex, clocks.monotonicMillis()));
  }

  /** Whether the leader and the followers other than this one make a majority for an index. */
  boolean sufficeWithout(int node, long index) {
    int others = 0;
    for (Map.Entry<Integer, Heard> follower : latest.entrySet()) {
      others += follower.getKey() != node && follower.getValue().lastIndex >= index ? 1 : 0;
    }
    return 2 * (others + 1) > voters;
  }

  /** Whether one that is up has yet to reach an index, by log or by snapshot. */
  boolean anyShortOf(long index) {
    long now = clocks.monotonicMillis();
    return latest.values().stream()
        .anyMatch(heard -> heard.lastIndex < index && now - heard.atMillis < FRESH_MILLIS);
  }
}
