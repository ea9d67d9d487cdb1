package dev.cairn.consensus.raft;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Bounds the entries that a follower holds in memory, where JRaft keeps them until they are
 * applied. JRaft's own bound also refuses entries while none can be applied, and so can keep a new
 * leader from ever committing. Owned by the Raft loop.
 */
final class Backlog {
  private static final long MAX_BYTES = 8 << 20;

  /** Each takes a place in the queue for applying, and a full one would hold up every group. */
  private static final int MAX_REQUESTS = GroupOptions.QUEUE_SIZE / 2;

  private record Received(long lastIndex, int bytes) {}

  private final Deque<Received> unapplied = new ArrayDeque<>();
  private long bytes;

  /** Whether to take entries that follow {@code previousIndex}, and if so counts them. */
  boolean admit(
      long previousIndex, int entries, int sizeBytes, long committedIndex, long appliedIndex) {
    while (!unapplied.isEmpty() && unapplied.getFirst().lastIndex <= appliedIndex) {
      bytes -= unapplied.removeFirst().bytes;
    }
    while (!unapplied.isEmpty() && unapplied.getLast().lastIndex > previousIndex) {
      bytes -= unapplied.removeLast().bytes; // They are being sent again, or replaced.
    }
    if ((bytes > MAX_BYTES || unapplied.size() > MAX_REQUESTS)
        && appliedIndex < Math.min(committedIndex, previousIndex)) {
      return false;
    }
    unapplied.add(new Received(previousIndex + entries, sizeBytes));
    bytes += sizeBytes;
    return true;
  }
}
