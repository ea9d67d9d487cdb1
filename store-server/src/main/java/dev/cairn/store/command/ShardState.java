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
 * @param expiringKeys at least the size of its expiry index; both halves of a split inherit it
 */
public record ShardState(
    @Tag(1) ShardInfo info,
    @Tag(2) long appliedIndex,
    @Tag(3) long timeMillis,
    @Tag(4) long lastVersion,
    @Tag(5) long expiringKeys) {

  public static final MessageType<ShardState> TYPE = MessageType.of(ShardState.class);

  /** The index at which a new group's log begins. */
  public static final long FOUNDED = 1;

  /** How far the clocks of lost replicas may have been ahead of the survivor's. */
  private static final long LOST_CLOCKS_MILLIS = 60_000;

  /** A shard of a new cluster. */
  public static ShardState empty(ShardInfo info) {
    return blank(info).at(FOUNDED);
  }

  /** A replica that waits for its first snapshot. */
  public static ShardState blank(ShardInfo info) {
    return new ShardState(info, 0, 0, 0, 0);
  }

  public boolean isBlank() {
    return appliedIndex == 0;
  }

  public ShardState at(long index) {
    return as(info, index);
  }

  /** The state as the start of a new group, whose versions are above any that the old one gave. */
  public ShardState refounded(ShardInfo as, long nowMillis) {
    long floor = Keyspace.firstVersionAt(Math.max(timeMillis, nowMillis) + LOST_CLOCKS_MILLIS);
    return new ShardState(
        as, appliedIndex + 1, timeMillis, Math.max(lastVersion, floor), expiringKeys);
  }

  ShardState as(ShardInfo changed, long index) {
    return new ShardState(changed, index, timeMillis, lastVersion, expiringKeys);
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
