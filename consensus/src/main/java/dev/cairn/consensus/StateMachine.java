package dev.cairn.consensus;

import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.wire.MessageType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a Raft group replicates. It is its own snapshot: it stores its applied index with its data.
 * An exception from any method stops the node, except that one from a transfer fails the transfer.
 *
 * @param <C> the commands in its log
 * @param <R> what applying one gives to the node that proposed it
 */
public interface StateMachine<C, R> {
  MessageType<C> commandType();

  /**
   * The last index whose effect the state has. Entries up to it are not applied again. A group is
   * founded above 0, so that a blank replica, which is at 0, can only be filled by a snapshot.
   */
  long appliedIndex();

  /** Applies a committed command, deterministically. One thread at a time applies. */
  R apply(long index, C command);

  /** As {@link #apply}, for a command in a buffer that others share, so its position stays. */
  default void applyEncoded(long index, ByteBuffer data) {
    byte[] bytes = new byte[data.remaining()];
    data.get(data.position(), bytes);
    apply(index, commandType().decode(bytes));
  }

  /** The group's members, as far as the state has applied. */
  Members members();

  /** The command that sets the members to what {@link Members#after} makes of these. */
  C enrol(Members next);

  /** Raises the applied index past entries that held no command. In turn with applying. */
  void skipTo(long index);

  /** Makes everything applied so far durable, so that the log can be cut. Blocks. */
  void persist();

  /** The state at its current applied index, for a replica that the log can no longer serve. */
  Source export();

  /** Starts to receive what another replica's {@link #export} gives. */
  Sink receive();

  /**
   * For a {@link Sink}. A new leader may lag in applying, and send a state from before the receiver
   * was a member, or from before it gave part of its state to another group on its node.
   */
  static void refuseIfOlder(Members sent, Members own) {
    if (sent.epoch() < own.epoch()) {
      throw new CallException(Fault.UNAVAILABLE, "the snapshot is older than this replica");
    }
  }

  /** An unchanging view of the state, read in pieces of bounded size. */
  interface Source extends AutoCloseable {
    /** The next piece, or null from the last one on. */
    byte @Nullable [] next();

    @Override
    void close();
  }

  /** Where received pieces wait, without touching the state. */
  interface Sink extends AutoCloseable {

    void write(byte[] piece);

    /** Replaces the state, durably and atomically across a crash. In turn with applying. */
    void install();

    /** Frees what waits, installed or not. */
    @Override
    void close();
  }
}
