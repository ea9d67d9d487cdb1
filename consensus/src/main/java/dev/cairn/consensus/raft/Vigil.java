package dev.cairn.consensus.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Has a follower stand for election as soon as its leader has been silent for the time-out. JRaft
 * looks only once in each time-out, and so takes up to two. Owned by the Raft loop.
 */
final class Vigil {
  /** Voters stand in turns of this length, as two at once would split the vote. */
  private static final long TURN_MILLIS = 20;

  /** Another may have heard the leader later, and so refuse at first. After this, JRaft tries. */
  private static final long PERSIST_MILLIS = 2 * GroupOptions.ELECTION_TIMEOUT_MILLIS;

  private final NodeImpl node;
  private final ScheduledExecutorService loop;
  private final Executor pool;

  /** Asks for pre-votes, if the replica is a follower whose leader has timed out. Blocks. */
  private final Runnable stand;

  private long heardNanos;
  private boolean watching;

  Vigil(NodeImpl node, ScheduledExecutorService loop, Executor pool) {
    this.node = node;
    this.loop = loop;
    this.pool = pool;
    this.stand = Privates.method(node, "handleElectionTimeout");
  }

  void heardLeader() {
    heardNanos = System.nanoTime();
    if (!watching) {
      look();
    }
  }

  private void look() {
    long silentMillis = NANOSECONDS.toMillis(System.nanoTime() - heardNanos);
    long lateMillis = silentMillis - GroupOptions.ELECTION_TIMEOUT_MILLIS;
    watching = silentMillis < PERSIST_MILLIS;
    if (watching) {
      if (lateMillis > 0) {
        pool.execute(() -> standIn(lateMillis / TURN_MILLIS));
      }
      var _ =
          loop.schedule(this::look, lateMillis > 0 ? TURN_MILLIS : 1 - lateMillis, MILLISECONDS);
    }
  }

  private void standIn(long turn) {
    List<PeerId> voters = node.getCurrentConf().listPeers();
    long before =
        voters.stream().filter(voter -> voter.getPort() < node.getServerId().getPort()).count();
    if (!voters.isEmpty() && turn % voters.size() == before) {
      stand.run();
    }
  }
}
