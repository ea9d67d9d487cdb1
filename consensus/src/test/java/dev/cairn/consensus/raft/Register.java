package dev.cairn.consensus.raft;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A replicated number that is kept in memory. Handing it to a restarted replica makes it durable.
 */
final class Register implements StateMachine<Register.Value, Long> {
  /** Sets the members if it has any, and else the number. Applying a negative one fails. */
  record Value(@Tag(1) long number, @Tag(2) @Nullable Members members) {}

  record State(@Tag(1) long appliedIndex, @Tag(2) long number, @Tag(3) Members members) {}

  private static final MessageType<State> STATE = MessageType.of(State.class);

  volatile State state;

  Register(long appliedIndex, Members members) {
    state = new State(appliedIndex, 0, members);
  }

  @Override
  public MessageType<Value> commandType() {
    return MessageType.of(Value.class);
  }

  @Override
  public long appliedIndex() {
    return state.appliedIndex;
  }

  @Override
  public Long apply(long index, Value value) {
    if (value.number < 0) {
      throw new IllegalStateException("poison");
    }
    state =
        value.members == null
            ? new State(index, value.number, members())
            : new State(index, state.number, members().after(value.members));
    return state.number;
  }

  @Override
  public Members members() {
    return state.members;
  }

  @Override
  public Value enrol(Members next) {
    return new Value(0, next);
  }

  @Override
  public void skipTo(long index) {
    state = new State(Math.max(index, appliedIndex()), state.number, members());
  }

  @Override
  public void persist() {}

  @Override
  public StateMachine.Source export() {
    Queue<byte[]> pieces = new ArrayDeque<>(List.of(STATE.encode(state)));
    return new StateMachine.Source() {
      @Override
      public byte[] next() {
        return pieces.poll();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public StateMachine.Sink receive() {
    return new StateMachine.Sink() {
      private State received;

      @Override
      public void write(byte[] piece) {
        received = STATE.decode(piece);
      }

      @Override
      public void install() {
        state = received;
      }

      @Override
      public void close() {}
    };
  }
}
