package dev.cairn.consensus.raft;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;

/** A replicated number that is kept in memory, for groups whose log is never cut. */
final class Register implements StateMachine<Register.Value, Long> {
  record Value(@Tag(1) long number) {}

  private volatile long appliedIndex;
  volatile long number;

  @Override
  public MessageType<Value> commandType() {
    return MessageType.of(Value.class);
  }

  @Override
  public long appliedIndex() {
    return appliedIndex;
  }

  @Override
  public Long apply(long index, Value value) {
    appliedIndex = index;
    number = value.number;
    return number;
  }

  @Override
  public void skipTo(long index) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void persist() {
    throw new UnsupportedOperationException();
  }

  @Override
  public StateMachine.Source export() {
    throw new UnsupportedOperationException();
  }

  @Override
  public StateMachine.Sink receive() {
    throw new UnsupportedOperationException();
  }
}
