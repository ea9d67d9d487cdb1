package dev.cairn.store.command;

import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.protocol.wire.Variant;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;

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
   * @param bytesElsewhere what the namespaces with a quota hold in other shards, by id
   */
  @Variant(1)
  record Batches(
      @Tag(2) long timeMillis,
      @Tag(3) List<Writes> batches,
      @Tag(4) boolean noRoom,
      @Tag(5) Map<Integer, Long> bytesElsewhere)
      implements Step {
    public static Batches of(long timeMillis, List<Writes> batches) {
      return new Batches(timeMillis, batches, false, Map.of());
    }
  }

  /** Stored keys that the leader found to be of no more use. See {@link Sweeping}. */
  @Variant(2)
  record Sweep(@Tag(2) long timeMillis, @Tag(3) List<byte[]> keys) implements Step {}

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

  /** The namespaces have changed. What was stored under a generation that has ended is deleted. */
  @Variant(7)
  record Adopt(@Tag(2) Tenants tenants, @Tag(3) long timeMillis) implements Step {}

  /** What an account was found to lack, when the shard had these slots and this revision. */
  @Variant(8)
  record Recount(
      @Tag(2) int namespace, @Tag(3) SlotRange slots, @Tag(4) long revision, @Tag(5) long bytes)
      implements Step {}

  /**
   * What has come from another unit, with the marks that it leads to. See {@link Patching}.
   *
   * @param journal that of the link which it was fetched for
   * @param generation what the pairs go under: the namespace's own, or one for what is stranded
   */
  @Variant(9)
  record Patch(
      @Tag(2) long timeMillis,
      @Tag(3) int namespace,
      @Tag(4) int journal,
      @Tag(5) SlotRange slots,
      @Tag(6) Map<Integer, Mark> expected,
      @Tag(7) Map<Integer, Mark> marks,
      @Tag(8) int generation,
      @Tag(9) byte[] pairs)
      implements Step {}

  /**
   * A journal keeps only what follows the record {@code last}. The first of that has this offset
   * and time.
   */
  @Variant(10)
  record Trim(
      @Tag(2) int namespace,
      @Tag(3) int journal,
      @Tag(4) long last,
      @Tag(5) long offset,
      @Tag(6) long oldestMillis)
      implements Step {}

  /** Keys of a linked cache that the other units are to remove. */
  @Variant(11)
  record Invalidate(@Tag(2) long timeMillis, @Tag(3) int namespace, @Tag(4) List<byte[]> keys)
      implements Step {}
}
