package dev.cairn.consensus.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.error.RaftException;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import dev.cairn.consensus.StateMachine;
import dev.cairn.consensus.snapshot.Snapshots;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Feeds committed entries to a state machine, and has the log cut by size. For one thread at a
 * time.
 */
abstract class Applier<C, R> extends StateMachineAdapter {

  /**
   * While a follower catches up, the entries that it needs next are kept, up to this. If the leader
   * restarts, the follower has to hold them all in memory.
   */
  private static final long MAX_HELD_BYTES =
      Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

  /** A learner is needed for no majority, so only the disk bounds what is kept for it. */
  private static final long MAX_HELD_BYTES_FOR_LEARNER = 4L << 30;

  /** What replaying an entry costs beyond its size. */
  private static final int ENTRY_OVERHEAD_BYTES = 512;

  private final StateMachine<C, R> machine;
  private final Snapshots snapshots;
  private final Followers followers;
  private final long snapshotBytes;
  private final NodeImpl node;
  private final Executor pool;
  private final Consumer<Throwable> onFatal;
  private final AtomicBoolean snapshotRequested = new AtomicBoolean();
  private long bytesSinceSnapshot;

  Applier(
      StateMachine<C, R> machine,
      Snapshots snapshots,
      Followers followers,
      NodeImpl node,
      Executor pool,
      Replicas.Parts parts) {
    this.machine = machine;
    this.snapshots = snapshots;
    this.node = node;
    this.pool = pool;
    this.followers = followers;
    this.snapshotBytes = parts.logBytes();
    this.onFatal = parts.onFatal();
  }

  @Override
  public final void onApply(com.alipay.sofa.jraft.Iterator entries) {
    try {
      for (; entries.hasNext(); entries.next()) {
        bytesSinceSnapshot += entries.getData().remaining() + ENTRY_OVERHEAD_BYTES;
        if (!entries.getData().hasRemaining()) {
          if (entries.done() != null) {
            entries.done().run(Status.OK());
          } // It only confirms reads.
        } else if (entries.getIndex() > machine.appliedIndex()) {
          apply(entries.getIndex(), entries.getData(), entries.done());
        }
      }
    } catch (RuntimeException | Error e) {
      onFatal.accept(e);
      throw e;
    }
    // A new snapshot has JRaft cut the log up to the present one.
    if (bytesSinceSnapshot >= snapshotBytes
        && (bytesSinceSnapshot
                >= (machine.members().joining() == 0 ? MAX_HELD_BYTES : MAX_HELD_BYTES_FOR_LEARNER)
            || !followers.anyShortOf(snapshots.savedIndex()))
        && snapshotRequested.compareAndSet(false, true)) {
      // From this thread, the request could block on the very queue that this thread empties.
      pool.execute(() -> node.snapshot(_ -> snapshotRequested.set(false)));
    }
  }

  private void apply(long index, ByteBuffer data, @Nullable Closure done) {
    @SuppressWarnings("unchecked") // Only this group's Replica proposes to it.
    Proposal<C, R> own = (Proposal<C, R>) done;
    if (own != null) {
      own.result().complete(machine.apply(index, own.command()));
    } else {
      machine.applyEncoded(index, data);
    }
  }

  @Override
  public final void onSnapshotSave(SnapshotWriter writer, Closure done) {
    bytesSinceSnapshot = 0;
    machine.skipTo(writer.getCurrentMeta().getLastIncludedIndex());
    pool.execute(() -> {
      try {
        machine.persist();
        done.run(Status.OK());
      } catch (RuntimeException e) {
        onFatal.accept(e);
        done.run(new Status(RaftError.EIO, "%s", e));
      }
    });
  }

  @Override
  public final boolean onSnapshotLoad(SnapshotReader reader) {
    try {
      return snapshots.load(reader);
    } catch (RuntimeException e) {
      onFatal.accept(e);
      return false;
    }
  }

  @Override
  public final void onError(RaftException error) {
    onFatal.accept(
        new IllegalStateException(
            "Raft group " + node.getGroupId() + " failed: " + error.getStatus(), error));
  }
}
