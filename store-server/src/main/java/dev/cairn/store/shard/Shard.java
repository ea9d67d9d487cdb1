package dev.cairn.store.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.consensus.raft.Replica;
import dev.cairn.consensus.time.ClusterClock;
import dev.cairn.protocol.cluster.Digests;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Reads;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.View;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.store.cache.CacheSpace;
import dev.cairn.store.cache.Caches;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Custody;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.feed.Waiters;
import dev.cairn.store.hot.Heat;
import dev.cairn.store.limit.Limiter;
import dev.cairn.store.shipping.Invalidations;
import dev.cairn.store.shipping.Shipping;
import dev.cairn.store.storage.DiskRoom;
import dev.cairn.store.storage.ShardData;
import dev.cairn.store.verb.Bookmarks;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a shard's replica does for clients while it leads. Thread-safe. */
public final class Shard {
  /**
   * What the shards of a node share.
   *
   * @param readers for reads from disk
   * @param caches the number of cache namespaces that they hold together
   * @param fetchMap has the node ask for the map soon
   */
  public record Parts(
      ClusterClock clock,
      DiskRoom room,
      Limiter limiter,
      Heat heat,
      Executor readers,
      Executor counters,
      AtomicInteger caches,
      Bookmarks bookmarks,
      Runnable fetchMap) {}

  private final ShardMachine machine;
  private final ShardData data;
  private final Replica<Step, Applied> replica;
  private final Parts parts;
  private final ClusterClock clock;
  private final WriteQueue writes;
  private final Caches caches;
  private final Upkeep upkeep;
  private final Invalidations invalidations = new Invalidations();

  public Shard(ShardMachine machine, Replica<Step, Applied> replica, Parts parts) {
    this.machine = machine;
    this.data = machine.data();
    this.replica = replica;
    this.parts = parts;
    this.clock = parts.clock;
    this.writes =
        new WriteQueue(
            replica, clock, parts.room, () -> parts.limiter.bytesElsewhere(data.state()));
    this.caches = new Caches(parts.caches, changed -> machine.waiters().wake(changed, Set.of()));
    this.upkeep = new Upkeep(machine, replica, caches, parts);
    machine.onApplied(caches::follow);
  }

  public ShardData data() {
    return data;
  }

  public Parts parts() {
    return parts;
  }

  public Caches caches() {
    return caches;
  }

  public Invalidations invalidations() {
    return invalidations;
  }

  public Replica<Step, Applied> replica() {
    return replica;
  }

  public Upkeep upkeep() {
    return upkeep;
  }

  /** Its slots if it leads, and otherwise 0. */
  public int ledSlots() {
    return replica.isLeader() ? machine.info().slots().size() : 0;
  }

  public CompletableFuture<Reply> write(Writes batch) {
    if (!leads()) {
      return redirect();
    }
    NamespaceInfo tenant = tenant(batch.namespace(), 0);
    if (tenant == null) {
      return writeToDropped(batch);
    }
    for (Write write : batch.commands()) {
      if (write instanceof Write.Execute execute) {
        execute.statements().forEach(statement -> tenant(statement.into(), 0));
      }
    }

    return parts
        .limiter
        .admit(
            tenant,
            batch.commands(),
            clock.nowMillis(),
            count ->
                tenant.cache()
                    ? confirmed(() -> writeCache(batch.first(count)))
                    : writes.write(batch.first(count)))
        .thenApply(
            reply -> parts.heat.written(tenant, batch.commands(), machine.load().count(reply)));
  }

  public CompletableFuture<Reply> read(Reads batch) {
    if (!leads()) {
      return redirect();
    }
    List<Read> reads = batch.commands();
    Read first = reads.get(0);
    NamespaceInfo tenant =
        tenant(batch.namespace(), first instanceof Read.Usage usage ? usage.revision() : 0);
    if (tenant == null || first instanceof Read.Usage) {
      return confirmed(() ->
          serve(
              batch.namespace(), null, tenant == null ? reads : List.of(first), clock.nowMillis()));
    } else if (first instanceof Read.Link asked) {
      return ship(tenant, asked);
    }

    return parts
        .limiter
        .admit(
            tenant,
            reads,
            clock.nowMillis(),
            count ->
                first.waits()
                    ? await(tenant, batch.view(), first)
                    : confirmed(() ->
                        serve(
                            tenant.id(), batch.view(), reads.subList(0, count), clock.nowMillis())))
        .thenApply(reply -> parts.heat.answered(tenant, reads, machine.load().count(reply)));
  }

  /** Has every replica take its digest, and gives the index at which they do. */
  public CompletableFuture<Long> takeDigest() {
    return replica.propose(new Step.Digest()).thenApply(applied -> applied.state().appliedIndex());
  }

  public Digests.Digest digestAt(long index) {
    return machine.digester().fetch(index);
  }

  /**
   * A namespace, or null if it has been dropped. The caller is to try again if it knows of later
   * ones.
   */
  private @Nullable NamespaceInfo tenant(int id, long revision) {
    Tenants known = data.state().tenants();
    if (id > known.lastNumber() || revision > known.revision()) {
      parts.fetchMap.run();
      throw new CallException(
          Fault.BUSY,
          "shard " + machine.info().id() + " has yet to hear of a change to the namespaces");
    }
    return known.byId().get(id);
  }

  /** The wait begins before the first look, so that no change falls between the two. */
  private CompletableFuture<Reply> await(NamespaceInfo tenant, @Nullable View view, Read read) {
    CompletableFuture<Boolean> woken =
        machine
            .waiters()
            .on(
                read instanceof Read.Await await
                    ? Layout.item(tenant.generation(), read.slot(), await.key())
                    : Waiters.signalOf(tenant.feed()));
    Supplier<CompletableFuture<Reply>> look =
        () -> confirmed(() -> serve(tenant.id(), view, List.of(read), clock.nowMillis()));
    return look.get()
        .thenCompose(reply -> {
          Result result = reply instanceof Reply.Served served ? served.results().get(0) : null;
          if (result instanceof Result.Counted key
              && ((Read.Await) read).until() == null
              && key.value() != 0) {
            var _ =
                woken.completeOnTimeout(
                    false,
                    Math.min(Read.WAIT_MILLIS, key.value() - clock.nowMillis() + 1),
                    MILLISECONDS);
          }
          boolean noNews =
              (result instanceof Result.Counted key && !key.applied())
                  || (result instanceof Result.Changes page
                      && page.changes().isEmpty()
                      && !page.bySlot()
                      && page.nextSlot() > ((Read.Changes) read).slots().last()
                      && page.horizon() >= data.state().lastVersion());
          return noNews
              ? woken.thenComposeAsync(_ -> look.get(), parts.readers)
              : completedFuture(reply);
        })
        .whenComplete((_, _) -> woken.complete(false));
  }

  /** A pull that is level waits for the journal's next record, or for a change of the homes. */
  private CompletableFuture<Reply> ship(NamespaceInfo tenant, Read.Link read) {
    Supplier<CompletableFuture<Reply>> look =
        () ->
            confirmed(() ->
                CompletableFuture.supplyAsync(
                    () -> {
                      Answer answer =
                          new Shipping(data, invalidations)
                              .answer(tenant.id(), read, clock.nowMillis());
                      return answer == null
                          ? new Reply.Moved()
                          : Reply.Served.of(List.of(new Result.Link(answer)), clock.nowMillis());
                    },
                    parts.readers));
    ShardState state = data.state();
    Custody custody = state.custody(tenant.id());
    if (custody == null
        || !(read.ask() instanceof Ask.Pull pull)
        || !Shipping.mayWait(pull, state, tenant.id())) {
      return look.get();
    }
    CompletableFuture<Boolean> woken =
        machine
            .waiters()
            .on(
                state.recordAfter(
                    requireNonNull(state.tenant(tenant.id())), custody.journal().head()));
    if (data.state().appliedIndex() != state.appliedIndex()
        && !Shipping.mayWait(pull, data.state(), tenant.id())) {
      woken.complete(false);
    }
    return woken.thenComposeAsync(_ -> look.get(), parts.readers);
  }

  /** A key that is seen to expire must stay so under any later leader, so the time goes first. */
  private CompletableFuture<Reply> serve(
      int namespace, @Nullable View view, List<Read> reads, long clockMillis) {
    ShardState state = data.state();
    NamespaceInfo tenant = state.tenant(namespace);
    if (tenant == null) {
      Result result =
          namespace == Read.Usage.OF_NOTHING
              ? new Result.Usage(0, true, state.info().slots().last())
              : new Result.Refused(Refusal.NO_NAMESPACE);
      return completedFuture(
          state.owns(reads) || namespace != Read.Usage.OF_NOTHING
              ? Reply.Served.of(Collections.nCopies(reads.size(), result), state.timeMillis())
              : new Reply.Moved());
    } else if (tenant.cache()) {
      return inCache(
          state, tenant, cache -> cache.read(reads, state, clock.nowMillis(), parts.bookmarks));
    }
    ReadBatch batch =
        new ReadBatch(
            reads, data, state, Sight.of(state, tenant, view), clockMillis, parts.bookmarks);
    return batch
        .serve(parts.readers)
        .thenCompose(reply ->
            batch.sawDueKey()
                ? writes.tick().thenCompose(_ -> serve(namespace, view, reads, 0))
                : completedFuture(reply));
  }

  private CompletableFuture<Reply> writeCache(Writes batch) {
    ShardState state = data.state();
    NamespaceInfo tenant = state.tenant(batch.namespace());
    return tenant == null
        ? writeToDropped(batch)
        : inCache(state, tenant, cache -> cache.write(batch, state, clock.nowMillis()))
            .thenCompose(reply ->
                tenant.link() == null ? completedFuture(reply) : recordInvalidations(batch, reply));
  }

  private CompletableFuture<Reply> recordInvalidations(Writes batch, Reply reply) {
    List<byte[]> keys =
        batch.commands().stream()
            .limit(reply instanceof Reply.Served served ? served.results().size() : 0)
            .filter(Write.Invalidate.class::isInstance)
            .map(Write::key)
            .toList();
    return keys.isEmpty()
        ? completedFuture(reply)
        : replica
            .propose(new Step.Invalidate(clock.nowMillis(), batch.namespace(), keys))
            .handle((_, error) -> {
              if (error != null) {
                throw new CallException(
                    Fault.UNKNOWN, "the invalidation may not reach the other units");
              }
              return reply;
            });
  }

  /** Only a retry table can say that it was not applied before, and that of a cache is gone. */
  private CompletableFuture<Reply> writeToDropped(Writes batch) {
    return batch.incarnation() == 0
        ? writes.write(batch)
        : completedFuture(new Reply.Forgotten(clock.nowMillis(), 0));
  }

  private CompletableFuture<Reply> inCache(
      ShardState state, NamespaceInfo tenant, Function<CacheSpace, Reply> work) {
    CacheSpace cache = caches.of(replica.ledTerm(), state, tenant, clock.nowMillis());
    return cache == null ? redirect() : completedFuture(work.apply(cache));
  }

  private CompletableFuture<Reply> confirmed(Supplier<CompletableFuture<Reply>> work) {
    return replica
        .confirmLeadership()
        .thenCompose(confirmed -> confirmed ? work.get() : redirect());
  }

  public boolean leads() {
    return replica.isLeader() && clock.isAnchored();
  }

  private CompletableFuture<Reply> redirect() {
    return completedFuture(new Reply.Redirect(replica.leaderHint()));
  }
}
