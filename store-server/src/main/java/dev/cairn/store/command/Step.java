package dev.cairn.store.command;

import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.List;

/** An entry of a shard's log. */
public sealed interface Step {
  MessageType<Step> TYPE = MessageType.of(Step.class);

  /** The leader's time when it proposed the entry, or 0 if the entry leaves the time alone. */
  default long timeMillis() {
    return 0;
  }

  /**
   * Clients' batches. With none, the entry only moves the shard's time.
   *
   * @param noRoom whether the leader's disk was so full that only deletes are applied
   */
  @Variant(1)
  record Batches(@Tag(2) long timeMillis, @Tag(3) List<Writes> batches, @Tag(4) boolean noRoom)
      implements Step {}

  /** Keys and clients that the leader saw expire. Each is checked again before it is deleted. */
  @Variant(2)
  record Sweep(@Tag(2) long timeMillis, @Tag(3) List<Name> keys, @Tag(4) List<Long> clients)
      implements Step {
    public int size() {
      return keys.size() + clients.size();
    }
  }

  /** The point at which every replica takes its digest. */
  @Variant(3)
  record Digest() implements Step {}

  /** A change of members begins or ends. */
  @Variant(4)
  record Enrol(@Tag(2) Members members) implements Step {}

  /**
   * Every replica starts to flush, so that little is left to wait for at the split that follows.
   */
  @Variant(5)
  record Flush() implements Step {}

  /** The upper slots become a new shard. No data is copied. */
  @Variant(6)
  record Split(@Tag(2) Operation.Split order) implements Step {}

  /** A user's key. */
  record Name(@Tag(1) int namespace, @Tag(2) byte[] key) {}
}
