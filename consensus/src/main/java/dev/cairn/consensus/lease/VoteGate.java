package dev.cairn.consensus.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.time.Clocks;

/**
 * Keeps a replica's promise to stay out of elections, on which a leader's {@link Lease} rests.
 * Every vote request passes it, those sent as well as those received: a late pre-vote grant makes
 * JRaft campaign without looking for a leader. Thread-safe.
 */
public final class VoteGate {
  private static final long PERIOD_NANOS = MILLISECONDS.toNanos(Lease.PERIOD_MILLIS);

  private final Clocks clocks;
  private long promisedNanos;
  private long highestVoteTerm;
  private long transferTerm;

  /** A new gate starts closed, for the sake of a promise made before a restart. */
  public VoteGate(Clocks clocks) {
    this.clocks = clocks;
    this.promisedNanos = clocks.monotonicNanos();
  }

  /** Promises the leader of {@code term}, unless a vote for its successor has already passed. */
  public synchronized boolean promise(long term) {
    if (term < highestVoteTerm) {
      return false;
    }
    promisedNanos = clocks.monotonicNanos();
    return true;
  }

  /** Whether a request for a vote or pre-vote in {@code term} may pass. */
  public synchronized boolean admit(long term, boolean preVote, boolean transfer) {
    if (!transfer && clocks.monotonicNanos() - promisedNanos < PERIOD_NANOS) {
      return false;
    }
    if (!preVote) {
      highestVoteTerm = Math.max(highestVoteTerm, term);
    }
    return true;
  }

  /** Notes that the leader of {@code term} gave up its lease and told this replica to campaign. */
  public synchronized void invite(long term) {
    transferTerm = Math.max(transferTerm, term + 1);
  }

  /** Whether this replica's campaign for {@code term} is a transfer. */
  public synchronized boolean isTransfer(long term) {
    return term == transferTerm;
  }
}
