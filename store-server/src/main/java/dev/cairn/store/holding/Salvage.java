package dev.cairn.store.holding;

import static java.util.Comparator.comparingInt;

import dev.cairn.consensus.log.SharedLog;
import dev.cairn.consensus.log.Tenancy;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.shard.ShardMachine;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes a stopped node the only holder of every slot. */
public record Salvage(Holdings holdings, SharedLog log, int self, long nowMillis) {

  /** Gives the shards, in slot order. Slots that the node did not hold go to new, empty ones. */
  public List<ShardInfo> run() {
    Set<Integer> done = new HashSet<>();
    refoundAllBut(done);
    int lastId = done.stream().max(Integer::compare).orElse(0);
    int next = 0;
    for (ShardInfo shard : shards()) {
      fill(++lastId, next, shard.slots().first());
      next = shard.slots().last() + 1;
    }
    fill(++lastId, next, Slots.COUNT);
    refoundAllBut(done);
    return shards();
  }

  /** A log may hold a split, and so bring a further shard to light. */
  private void refoundAllBut(Set<Integer> done) {
    while (done.size() < holdings.all().size()) {
      for (ShardMachine machine : holdings.all()) {
        ShardInfo shard = machine.info();
        if (done.add(shard.id())) {
          holdings.refound(
              machine,
              new Tenancy(log, shard.id()),
              shard.with(shard.members().refoundedOn(self)),
              nowMillis);
        }
      }
    }
  }

  private void fill(int id, int first, int before) {
    if (first < before) {
      holdings.addBlank(
          new ShardInfo(id, new SlotRange(first, before - 1), Members.founding(1, List.of(self))));
    }
  }

  private List<ShardInfo> shards() {
    return holdings.all().stream()
        .map(ShardMachine::info)
        .sorted(comparingInt(shard -> shard.slots().first()))
        .toList();
  }
}
