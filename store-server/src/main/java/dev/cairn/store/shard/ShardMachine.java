package dev.cairn.store.shard;

import dev.cairn.consensus.StateMachine;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Step;
import dev.cairn.store.storage.Contents;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.storage.Staging;

/** A shard as its Raft group sees it. */
public record ShardMachine(ShardData data, Staging staging, Digester digester)
    implements StateMachine<Step, Applied> {
  @Override
  public MessageType<Step> commandType() {
    return Step.TYPE;
  }

  @Override
  public long appliedIndex() {
    return data.state().appliedIndex();
  }

  @Override
  public Applied apply(long index, Step step) {
    Applied applied = data.apply(step, index);
    if (step instanceof Step.Digest) {
      digester.start(data.freeze());
    }
    return applied;
  }

  @Override
  public void skipTo(long index) {
    data.skipTo(index);
  }

  @Override
  public void persist() {
    data.persist();
  }

  @Override
  public StateMachine.Source export() {
    return new Contents(data.freeze());
  }

  @Override
  public StateMachine.Sink receive() {
    return staging.receive(data);
  }
}
