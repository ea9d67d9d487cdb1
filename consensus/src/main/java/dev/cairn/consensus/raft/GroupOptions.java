package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.StateMachine;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.entity.codec.v2.LogEntryV2CodecFactory;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import dev.cairn.consensus.lease.Lease;
import dev.cairn.consensus.log.Votes;
import dev.cairn.consensus.snapshot.Snapshots;
import java.util.concurrent.TimeUnit;

/** JRaft's settings for one replica. They also carry its transport to the JVM-wide factory. */
final class GroupOptions extends NodeOptions {
  /** Above the lease period, so that a campaign that starts on time finds the vote gates open. */
  static final int ELECTION_TIMEOUT_MILLIS = (int) Lease.PERIOD_MILLIS + 50;

  private static final int ELECTION_JITTER_MILLIS = 200;
  private static final int HEARTBEATS_PER_TIMEOUT = 4;

  /** An install request is answered after the whole download, whose pieces have own time-outs. */
  private static final int INSTALL_TIMEOUT_MILLIS = (int) TimeUnit.HOURS.toMillis(6);

  static final int QUEUE_SIZE = 1024;

  final Outbound outbound;

  GroupOptions(
      StateMachine callbacks,
      Outbound outbound,
      LogStorage entries,
      Votes votes,
      Snapshots snapshots,
      Runnable onQueuesMade) {
    this.outbound = outbound;

    setFsm(callbacks);
    setServiceFactory(new Storage(entries, votes, snapshots, onQueuesMade));
    setSnapshotUri("unused, but JRaft takes no snapshots without one");
    setSnapshotIntervalSecs(0);
    setElectionTimeoutMs(ELECTION_TIMEOUT_MILLIS);
    setRpcInstallSnapshotTimeout(INSTALL_TIMEOUT_MILLIS);

    // By default every replica has its own timers, which tick every millisecond, and 26 threads.
    setSharedElectionTimer(true);
    setSharedVoteTimer(true);
    setSharedStepDownTimer(true);
    setSharedSnapshotTimer(true);
    setSharedTimerPool(true);
    setRpcProcessorThreadPoolSize(3);

    RaftOptions raft = getRaftOptions();
    raft.setMaxElectionDelayMs(ELECTION_JITTER_MILLIS);
    raft.setElectionHeartbeatFactor(HEARTBEATS_PER_TIMEOUT);
    raft.setDisruptorBufferSize(QUEUE_SIZE);

    // A request may hold a largest entry, so this bounds what a catch-up has under way.
    raft.setMaxReplicatorInflightMsgs(1);
  }

  /**
   * How long a leader goes on without a majority. That is all that JRaft uses this for here, so it
   * can be long enough for the followers' pauses to depose no leader.
   */
  @Override
  public int getLeaderLeaseTimeoutMs() {
    return 2 * ELECTION_TIMEOUT_MILLIS;
  }

  private record Storage(
      LogStorage entries, Votes votes, Snapshots snapshots, Runnable onQueuesMade)
      implements JRaftServiceFactory {
    @Override
    public LogStorage createLogStorage(String uri, RaftOptions options) {
      return entries;
    }

    @Override
    public RaftMetaStorage createRaftMetaStorage(String uri, RaftOptions options) {
      return votes;
    }

    @Override
    public SnapshotStorage createSnapshotStorage(NodeOptions options) {
      onQueuesMade.run(); // No other call falls between their making and their first use.
      return snapshots;
    }

    @Override
    public LogEntryCodecFactory createLogEntryCodecFactory() {
      return LogEntryV2CodecFactory.getInstance();
    }
  }
}
