package dev.cairn.store.command;

import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import java.util.List;

/**
 * A shard's one record about itself, stored with its data.
 *
 * @param timeMillis the shard's time, which moves only through its log and never backwards
 * @param expiringKeys the size of its expiry index
 */
public record ShardState(
    @Tag(1) ShardInfo info,
    @Tag(2) long appliedIndex,
    @Tag(3) long timeMillis,
    @Tag(4) long lastVersion,
    @Tag(5) long expiringKeys) {
  public static final MessageType<ShardState> TYPE = MessageType.of(ShardState.class);

  public static ShardState empty(ShardInfo info) {
    return new ShardState(info, 0, 0, 0, 0);
  }

  public ShardState at(long index) {
    return new ShardState(info, index, timeMillis, lastVersion, expiringKeys);
  }

  boolean owns(List<? extends Command> commands) {
    for (Command command : commands) {
      if (!info.slots().contains(command.slot())) {
        return false;
      }
    }
    return true;
  }
}
