package dev.cairn.consensus.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.time.Clocks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A leader's proof that no other leader can exist yet. Thread-safe; {@link #holds} takes no lock.
 *
 * <p>JRaft's own lease can serve stale reads: a restarted follower votes at once, and a transfer
 * message that arrives late elects its target unasked. This one rests on explicit promises.
 *
 * <ul>
 *   <li>A follower that answers the leader may promise, through its {@link VoteGate}, to take no
 *       part in an election for {@link #PERIOD_MILLIS}.
 *   <li>The leader counts each promise from the moment it sent the request, which is earlier. While
 *       a majority's promises stand, no candidate can reach a majority. The leader counts itself,
 *       since it stops serving before it votes.
 *   <li>The lease ends a tenth early, for clocks that run at different rates, and as soon as either
 *       clock says so, since the monotonic one may stop while a machine is suspended.
 *   <li>A transfer's election ignores promises. So the lease is given up before the transfer
 *       message leaves, and for the whole term, as that message may arrive at any later time.
 * </ul>
 *
 * <p>The voters are those last given to {@link #begin}. While they change, it is not to be used.
 */
public final class Lease {
  /** The same on every node of a cluster, and below the election timeout. */
  public static final long PERIOD_MILLIS = 450;

  private static final long USABLE_MILLIS = PERIOD_MILLIS * 9 / 10;
  private static final long USABLE_NANOS = MILLISECONDS.toNanos(USABLE_MILLIS);

  /** A reading of both clocks. */
  public record Moment(long nanos, long wallMillis) {}

  /** A lease in {@code term}, counted from {@code since}, or without end for a lone voter. */
  private record Held(long term, @Nullable Moment since) {}

  private final Clocks clocks;
  private final Map<Integer, Moment> promises = new HashMap<>();
  private long term;
  private @Nullable Set<Integer> otherVoters;
  private boolean givenUp;
  private volatile @Nullable Held held;

  public Lease(Clocks clocks) {
    this.clocks = clocks;
  }

  /** To be read before a request is sent, for {@link #promised}. */
  public Moment now() {
    return new Moment(clocks.monotonicNanos(), clocks.wallMillis());
  }

  public boolean holds(long inTerm) {
    Held lease = held;
    if (lease == null || lease.term != inTerm) {
      return false;
    }
    return lease.since == null
        || (clocks.monotonicNanos() - lease.since.nanos < USABLE_NANOS
            && clocks.wallMillis() - lease.since.wallMillis < USABLE_MILLIS);
  }

  /** Starts the tally for a term or for new voters, and says false if the lease was given up. */
  public synchronized boolean begin(long inTerm, Set<Integer> otherVoterNodes) {
    if (isCurrent(inTerm)) {
      otherVoters = otherVoterNodes;
      held = null;
      tally();
    }
    return inTerm != term || !givenUp;
  }

  /** Counts a promise that {@code node} made in answer to a request sent at {@code sent}. */
  public synchronized void promised(long inTerm, int node, Moment sent) {
    if (isCurrent(inTerm)) {
      promises.merge(node, sent, (a, b) -> a.nanos - b.nanos > 0 ? a : b);
      tally();
    }
  }

  public synchronized void giveUp(long inTerm) {
    if (isCurrent(inTerm)) {
      givenUp = true;
      held = null;
    }
  }

  private boolean isCurrent(long inTerm) {
    if (inTerm > term) {
      term = inTerm;
      promises.clear();
      otherVoters = null;
      givenUp = false;
      held = null;
    }
    return inTerm == term;
  }

  private void tally() {
    if (otherVoters == null || givenUp) {
      return;
    }
    List<Moment> newestFirst = new ArrayList<>();
    for (int node : otherVoters) {
      Moment sent = promises.get(node);
      if (sent != null) {
        newestFirst.add(sent);
      }
    }
    newestFirst.sort((a, b) -> Long.signum(b.nanos - a.nanos));
    int needed = (otherVoters.size() + 1) / 2;
    if (newestFirst.size() >= needed) {
      held = new Held(term, needed == 0 ? null : newestFirst.get(needed - 1));
    }
  }
}
