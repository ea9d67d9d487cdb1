package dev.cairn.store.holding;

import dev.cairn.consensus.log.Tenancy;
import dev.cairn.consensus.raft.Replicas;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.cluster.ClusterMap;
import dev.cairn.protocol.cluster.Members;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.store.shard.Shard;
import dev.cairn.store.shard.ShardMachine;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates, starts, rebuilds and deletes this node's replicas, as the map says. It works on one
 * thread, and any may ask it for a shard.
 *
 * <p>The node has synced a map before it comes here, and never takes an older one. So the map that
 * expelled a replica is its tombstone: no later one can bring it back, blank, to vote a second
 * time.
 */
public final class Keeper {
  private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

  private final Map<Integer, Shard> running = new ConcurrentHashMap<>();
  private final AtomicInteger discarding = new AtomicInteger();
  private final Holdings holdings;
  private final Replicas replicas;
  private final ClusterClock clock;
  private final Function<ShardMachine, Shard> starter;
  private final Executor compactions;

  /** A keeper that runs on {@code thread}, and frees space on {@code compactions}. */
  public Keeper(
      Holdings holdings,
      Replicas replicas,
      ClusterClock clock,
      Function<ShardMachine, Shard> starter,
      Executor thread,
      Executor compactions) {
    this.holdings = holdings;
    this.replicas = replicas;
    this.clock = clock;
    this.starter = starter;
    this.compactions = compactions;
    holdings.onSplit((parent, child) -> thread.execute(() -> startChild(parent, child)));
  }

  public @Nullable Shard shard(int id) {
    return running.get(id);
  }

  public Collection<Shard> shards() {
    return running.values();
  }

  /** How many deleted replicas still take up space. */
  public int discarding() {
    return discarding.get();
  }

  /** Blocks. */
  public void follow(ClusterMap map) {
    int self = replicas.self();
    for (ShardMachine machine : holdings.all()) {
      ShardInfo held = machine.info();
      // One that the map does not know yet has been split off, and has the later epoch.
      ShardInfo mapped = map.shardAt(held.slots().first());
      if (mapped.members().expels(self, held.members())) {
        delete(machine);
      }
    }
    for (ShardInfo shard : map.shards()) {
      Optional<Operation.Action> action = map.operation(shard.id()).map(Operation::action);
      if (action.orElse(null) instanceof Operation.Rebuild rebuild && rebuild.node() == self) {
        rebuild(shard, rebuild.members());
      } else if (shard.members().on(self).isPresent() && holdings.get(shard.id()).isEmpty()) {
        holdings.addBlank(shard);
      }
    }
    holdings.all().forEach(this::start);
    running.values().forEach(shard -> shard.upkeep().adopt(map.tenants()));
    for (Operation operation : map.operations()) {
      Shard shard = running.get(operation.group());
      if (shard != null && operation.action() instanceof Operation.Split split) {
        shard.upkeep().split(split);
      }
    }
  }

  private void startChild(int parent, int child) {
    LOG.info("Group {} has split off shard {}", parent, child);
    Shard splitting = running.get(parent);
    holdings.get(child).ifPresent(this::start);
    Shard started = running.get(child);
    if (started != null && splitting != null && splitting.replica().isLeader()) {
      started.replica().campaignFirst();
    }
  }

  private void start(ShardMachine machine) {
    int id = machine.info().id();
    if (!running.containsKey(id) && machine.members().on(replicas.self()).isPresent()) {
      running.put(id, starter.apply(machine));
    }
  }

  private void delete(ShardMachine machine) {
    int id = machine.info().id();
    LOG.info("Group {} has left this node, which deletes its replica", id);
    discarding.incrementAndGet();
    withdraw(id);
    Tenancy log = replicas.stop(id);
    log.end();
    Runnable freeData = holdings.delete(machine);
    compactions.execute(() -> {
      log.compact();
      freeData.run();
      discarding.decrementAndGet();
    });
  }

  private void withdraw(int id) {
    Optional.ofNullable(running.remove(id)).ifPresent(shard -> shard.upkeep().standDown());
  }

  private void rebuild(ShardInfo shard, Members members) {
    if (holdings.get(shard.id()).isEmpty()) {
      holdings.addBlank(shard);
    }
    ShardMachine machine = holdings.get(shard.id()).orElse(null);
    if (machine != null && machine.members().epoch() < members.epoch()) {
      LOG.warn("Rebuilding shard {} from what this node holds of it", shard.id());
      withdraw(shard.id());
      holdings.refound(machine, replicas.stop(shard.id()), shard.with(members), clock.nowMillis());
    }
  }
}
