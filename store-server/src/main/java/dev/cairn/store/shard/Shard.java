package dev.cairn.store.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.consensus.raft.Replica;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Writes;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Garbage;
import dev.cairn.store.command.Reading;
import dev.cairn.store.command.Step;
import dev.cairn.store.storage.DiskRoom;
import dev.cairn.store.storage.ShardData;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a shard's replica does for clients, and by itself, while it leads. Thread-safe. */
public final class Shard {
  private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

  private final ShardMachine machine;
  private final ShardData data;
  private final Replica<Step, Applied> replica;
  private final ClusterClock clock;
  private final Executor readers;
  private final WriteQueue writes;
  private final Garbage garbage = new Garbage();
  private CompletableFuture<?> splitting = completedFuture(true);

  /** A shard whose reads from disk run on {@code readers}. */
  public Shard(
      ShardMachine machine,
      Replica<Step, Applied> replica,
      ClusterClock clock,
      DiskRoom room,
      Executor readers) {
    this.machine = machine;
    this.data = machine.data();
    this.replica = replica;
    this.clock = clock;
    this.readers = readers;
    this.writes = new WriteQueue(replica, clock, room);
  }

  public Replica<Step, Applied> replica() {
    return replica;
  }

  public CompletableFuture<Reply> write(Writes batch) {
    return leads() ? writes.write(batch) : redirect();
  }

  public CompletableFuture<Reply> read(List<Read> reads) {
    if (!leads()) {
      return redirect();
    }
    return replica
        .confirmLeadership()
        .thenCompose(confirmed -> confirmed ? serve(reads) : redirect());
  }

  /** Has every replica take its digest, and gives the index at which they do. */
  public CompletableFuture<Long> takeDigest() {
    return replica.propose(new Step.Digest()).thenApply(applied -> applied.state().appliedIndex());
  }

  /**
   * Starts a split, unless it is under way or out of date. The new shard cannot serve until all
   * before it is flushed, so that is done beforehand: once for the bulk, and again for what came
   * meanwhile.
   */
  public synchronized void split(Operation.Split order) {
    if (replica.isLeader() && splitting.isDone() && order.epoch() == machine.info().epoch()) {
      LOG.info("Group {} prepares to split", machine.info().id());
      splitting =
          flushEverywhere()
              .thenCompose(done -> flushEverywhere())
              .thenComposeAsync(done -> replica.proposeDivision(new Step.Split(order)), readers);
    }
  }

  /** Waits only for this replica, and trusts the others to be about as quick. */
  private CompletableFuture<Void> flushEverywhere() {
    return replica.propose(new Step.Flush()).thenCompose(applied -> machine.flush());
  }

  public Digests.Digest digestAt(long index) {
    return machine.digester().fetch(index);
  }

  /**
   * Frees the space of some of what has expired. Blocks, and is for one thread at a time.
   *
   * @return whether there was so much that it is worth going on at once
   */
  public boolean sweep() {
    if (!leads()) {
      return false;
    }
    Step.Sweep sweep;
    try (ShardData.Frozen frozen =
        data.state().expiringKeys() > 0 ? data.freeze() : data.freezeWritten()) {
      sweep = garbage.search(frozen.state(), frozen.stored(), clock.nowMillis());
    }
    return sweep.size() > 0
        && replica.propose(sweep).handle((applied, error) -> error == null).join()
        && sweep.size() >= Garbage.MAX_STEPS / 16;
  }

  /** A key that is seen to expire must stay so under any later leader, so the time goes first. */
  private CompletableFuture<Reply> serve(List<Read> reads) {
    Reading first = new Reading(clock.nowMillis());
    return new ReadBatch(reads, data, first)
        .serve(readers)
        .thenCompose(
            reply ->
                first.sawDueKey()
                    ? writes
                        .tick()
                        .thenCompose(
                            ticked -> new ReadBatch(reads, data, new Reading(0)).serve(readers))
                    : completedFuture(reply));
  }

  private boolean leads() {
    return replica.isLeader() && clock.isAnchored();
  }

  private CompletableFuture<Reply> redirect() {
    return completedFuture(new Reply.Redirect(replica.leaderHint()));
  }
}
