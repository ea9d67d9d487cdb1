package dev.cairn.consensus.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  private final int voters;

  Rests(int voters, ScheduledExecutorService loop) {
    this.voters = voters;
    this.loop = loop;
  }

  /** Passes on, now or after a rest, a follower's word that it has synced up to an index. */
  void acknowledge(int node, long index, Runnable acknowledgement) {
    synced.remove(node);
    long others = synced.values().stream().filter(reached -> reached >= index).count();
    synced.put(node, index);
    if (2 * (others + 1) <= voters) {
      end(node);
      acknowledgement.run();
      return;
    }
    if (!held.containsKey(node)) {
      var unused = loop.schedule(() -> end(node), REST_MILLIS, MILLISECONDS);
    }
    held.computeIfAbsent(node, any -> new ArrayList<>()).add(acknowledgement);
  }

  /** Passes on what is held, which must precede any later answer from the follower. */
  void end(int node) {
    List<Runnable> acknowledgements = held.remove(node);
    if (acknowledgements != null) {
      acknowledgements.forEach(Runnable::run);
    }
  }
}
