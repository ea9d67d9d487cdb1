package dev.cairn.store.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.consensus.raft.Replica;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Operation;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.cache.Caches;
import dev.cairn.store.command.Account;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Garbage;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.shipping.Trimming;
import dev.cairn.store.storage.ShardData;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a shard's replica does by itself while it leads. Thread-safe. */
public final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final ShardMachine machine;
  private final ShardData data;
  private final Replica<Step, Applied> replica;
  private final Caches caches;
  private final Shard.Parts parts;
  private final Garbage garbage = new Garbage();
  private CompletableFuture<?> splitting = completedFuture(true);
  private CompletableFuture<?> adopting = completedFuture(true);
  private CompletableFuture<?> counting = completedFuture(true);
  private long followedNanos = System.nanoTime();

  Upkeep(ShardMachine machine, Replica<Step, Applied> replica, Caches caches, Shard.Parts parts) {
    this.machine = machine;
    this.data = machine.data();
    this.replica = replica;
    this.caches = caches;
    this.parts = parts;
  }

  /** Logs the namespaces, if they are later than the shard's. */
  public synchronized void adopt(Tenants tenants) {
    if (replica.isLeader()
        && adopting.isDone()
        && tenants.revision() > data.state().tenants().revision()) {
      adopting =
          replica.propose(
              new Step.Adopt(tenants, parts.clock().isAnchored() ? parts.clock().nowMillis() : 0));
    }
  }

  /**
   * Starts a split, unless it is under way or out of date. The new shard cannot serve until all
   * before it is flushed, so that is done beforehand: once for the bulk, and again for what came
   * meanwhile.
   */
  public synchronized void split(Operation.Split order) {
    if (replica.isLeader() && splitting.isDone() && order.epoch() == machine.info().epoch()) {
      LOG.info("Group {} prepares to split", machine.info().id());
      splitting =
          flushEverywhere()
              .thenCompose(_ -> flushEverywhere())
              .thenComposeAsync(
                  _ -> replica.proposeDivision(new Step.Split(order)), parts.readers());
    }
  }

  /**
   * Frees the space of some of what is of no more use. Blocks, and is for one thread at a time.
   *
   * @return whether there was so much that it is worth going on at once
   */
  public boolean sweep() {
    if (!replica.isLeader() || !parts.clock().isAnchored()) {
      standDown();
      followedNanos = System.nanoTime();
      return false;
    }
    recount();
    trimJournals();
    Step.Sweep sweep;
    try (ShardData.Frozen frozen =
        Garbage.mayFindData(data.state()) ? data.freeze() : data.freezeWritten()) {
      sweep = garbage.search(frozen.state(), frozen.stored(), parts.clock().nowMillis());
    }
    boolean more =
        !sweep.keys().isEmpty()
            && replica.propose(sweep).handle((_, error) -> error == null).join()
            && Garbage.isPlenty(sweep);
    return caches.sweep(data.state(), parts.clock().nowMillis()) || more;
  }

  /** Lets go of what only a leader has. */
  public void standDown() {
    caches.clear();
    machine.waiters().wakeAll();
  }

  private void trimJournals() {
    ShardState state = data.state();
    for (int namespace : state.custodies().keySet()) {
      Trimming.find(
              data,
              requireNonNull(state.tenant(namespace)),
              parts.clock().nowMillis(),
              NANOSECONDS.toMillis(System.nanoTime() - followedNanos),
              parts.room().isLow())
          .ifPresent(trim -> replica.propose(trim).exceptionally(_ -> null).join());
    }
  }

  /** Waits only for this replica, and trusts the others to be about as quick. */
  private CompletableFuture<Void> flushEverywhere() {
    return replica.propose(new Step.Flush()).thenCompose(_ -> machine.flush());
  }

  /**
   * Counts one namespace in the background. Writes go on, as their own effect is counted already.
   */
  private synchronized void recount() {
    ShardState now = data.state();
    Optional<NamespaceInfo> uncounted =
        now.tenants().byId().values().stream()
            .filter(tenant ->
                tenant.isCounted() && !tenant.cache() && !now.account(tenant.id()).exact())
            .findFirst();
    if (counting.isDone() && uncounted.isPresent()) {
      counting =
          CompletableFuture.supplyAsync(
                  () -> count(uncounted.get(), now.tenants().revision()), parts.counters())
              .thenCompose(replica::propose);
    }
  }

  private Step count(NamespaceInfo tenant, long revision) {
    try (ShardData.Frozen frozen = data.freeze()) {
      SlotRange slots = frozen.state().info().slots();
      Account kept = frozen.state().account(tenant.id());
      Account found = Account.count(tenant.generation(), slots, frozen.stored());
      return new Step.Recount(tenant.id(), slots, revision, found.bytes() - kept.bytes());
    }
  }
}
