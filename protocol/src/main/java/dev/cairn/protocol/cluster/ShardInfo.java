package dev.cairn.protocol.cluster;

import dev.cairn.protocol.key.SlotRange;
import io.protostuff.Tag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A range of slots and the Raft group that holds it. A split leaves it its first slot. */
public record ShardInfo(@Tag(1) int id, @Tag(2) SlotRange slots, @Tag(3) Members members) {
  public int epoch() {
    return members.epoch();
  }

  public List<Integer> nodes() {
    return members.nodes();
  }

  public ShardInfo with(Members changed) {
    return new ShardInfo(id, slots, changed);
  }

  /**
   * Brings shards, which are in slot order and cover every slot, up to date with what replicas say.
   * News of a split counts once all its parts are known, so that every slot keeps one shard.
   */
  public static List<ShardInfo> merge(List<ShardInfo> known, Collection<ShardInfo> told) {
    Map<Integer, ShardInfo> newestByFirstSlot = new HashMap<>();
    for (ShardInfo shard : told) {
      newestByFirstSlot.merge(shard.slots.first(), shard, (a, b) -> a.epoch() >= b.epoch() ? a : b);
    }
    List<ShardInfo> merged = new ArrayList<>();
    for (ShardInfo old : known) {
      List<ShardInfo> parts = new ArrayList<>();
      int next = old.slots.first();
      for (ShardInfo part = newestByFirstSlot.get(next);
          part != null && part.epoch() > old.epoch() && part.slots.last() <= old.slots.last();
          part = newestByFirstSlot.get(next)) {
        parts.add(part);
        next = part.slots.last() + 1;
      }
      merged.addAll(next > old.slots.last() ? parts : List.of(old));
    }
    return merged;
  }
}
