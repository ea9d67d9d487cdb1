package dev.cairn.consensus.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Lets the slower follower rest. An acknowledgement that no majority was waiting for is kept from
 * JRaft for a moment, so that follower next gets several entries in one message and one sync. That
 * leaves cores and disks to the replicas that decide. If the faster follower stalls, the slower is
 * needed, and rests no more. Owned by the Raft loop.
 */
final class Rests {
  private static final long REST_MILLIS = 10;

  private final Map<Integer, List<Runnable>> held = new HashMap<>();
  private final Map<Integer, Long> synced = new HashMap<>();
  private final ScheduledExecutorService loop;
  private volatile Set<Integer> followers = Set.of();

  Rests(ScheduledExecutorService loop) {
    this.loop = loop;
  }

  /** Names the followers that vote. Only they count, and only they rest. From any thread. */
  void among(Set<Integer> voters) {
    followers = voters;
  }

  /** Passes on, now or after a rest, a follower's word that it has synced up to an index. */
  void acknowledge(int node, long index, Runnable acknowledgement) {
    Set<Integer> voters = followers;
    synced.put(node, index);
    int others = 0;
    for (int voter : voters) {
      others += voter != node && synced.getOrDefault(voter, 0L) >= index ? 1 : 0;
    }
    if (!voters.contains(node) || 2 * (others + 1) <= voters.size() + 1) {
      end(node);
      acknowledgement.run();
      return;
    }
    if (!held.containsKey(node)) {
      var _ = loop.schedule(() -> end(node), REST_MILLIS, MILLISECONDS);
    }
    held.computeIfAbsent(node, _ -> new ArrayList<>()).add(acknowledgement);
  }

  /** Passes on what is held, which must precede any later answer from the follower. */
  void end(int node) {
    List<Runnable> acknowledgements = held.remove(node);
    if (acknowledgements != null) {
      acknowledgements.forEach(Runnable::run);
    }
  }
}
