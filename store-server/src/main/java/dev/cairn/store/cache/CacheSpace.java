package dev.cairn.store.cache;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.cluster.ShardInfo;
import dev.cairn.protocol.cluster.Tenants;
import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Writes;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.Garbage;
import dev.cairn.store.command.Item;
import dev.cairn.store.command.Reading;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Span;
import dev.cairn.store.verb.Bookmarks;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * One generation of a cache namespace in one shard, for one term of its leader. It runs the
 * commands that the log would, with a state and a retry table of its own. Thread-safe.
 *
 * <p>A batch of writes must name this incarnation. So a retry that an earlier one may have applied
 * is never applied again, and a late write cannot bring back a value that was overwritten since.
 */
public final class CacheSpace {
  /** Bounds the keys that one call evicts for the quota, or drops at once after a split. */
  private static final int MAX_EVICTIONS = 2 * Limits.MAX_BATCH;

  private final long incarnation = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  private final Memory memory = new Memory();
  private final Garbage garbage = new Garbage();
  private final int namespace;
  private final LongSupplier heapBytes;
  private final Consumer<Set<Key>> onChange;
  private ShardState own;

  /** An empty cache, which takes no more of the heap than {@code heapBytes} says. */
  public CacheSpace(
      ShardState shard,
      int namespace,
      long nowMillis,
      LongSupplier heapBytes,
      Consumer<Set<Key>> onChange) {
    this.onChange = onChange;
    this.namespace = namespace;
    this.heapBytes = heapBytes;
    this.own =
        new ShardState(
            shard.info(),
            0,
            nowMillis,
            ShardState.firstVersionAt(nowMillis + 1),
            shard.tenants(),
            Map.of(),
            Map.of());
  }

  public synchronized Reply write(Writes batch, ShardState shard, long nowMillis) {
    follow(shard, nowMillis);
    Reply reply =
        batch.incarnation() == incarnation
            ? apply(Step.Batches.of(nowMillis, List.of(batch))).replies().get(0)
            : null;
    if (reply == null || reply instanceof Reply.Forgotten) {
      return new Reply.Forgotten(own.timeMillis(), incarnation);
    }
    if (isOverQuota() || isOverHeap()) {
      batch.commands().forEach(write -> write.keys().forEach(this::evictIfOversized));
      evict();
    }
    return reply;
  }

  public synchronized Reply read(
      List<Read> reads, ShardState shard, long nowMillis, Bookmarks bookmarks) {
    follow(shard, nowMillis);
    if (!own.owns(reads)) {
      return new Reply.Moved();
    }
    Reading reading = new Reading(own, tenant(), 0, bookmarks);
    return Reply.Served.of(
        reading.answerSome(
            reads,
            i -> {
              if (reads.get(i) instanceof Read.Usage) {
                return new Result.Usage(
                    own.account(namespace).bytes(), true, own.info().slots().last());
              }
              return reads.get(i) instanceof Read.Changes
                  ? new Result.Refused(Refusal.NO_FEED)
                  : reading.answer(reads.get(i), memory);
            }),
        own.timeMillis());
  }

  /** Frees some of what has expired, and says whether it is worth going on at once. */
  public synchronized boolean sweep(ShardState shard, long nowMillis) {
    follow(shard, nowMillis);
    Step.Sweep sweep = garbage.search(own, memory, nowMillis);
    apply(sweep);
    evict();
    return Garbage.isPlenty(sweep) || isOverQuota();
  }

  /** Removes the keys that have the names of some items, of any generation. */
  synchronized void remove(Collection<Key> items) {
    sweepAway(items.stream().map(item -> Kind.under(tenant().generation(), item)).toList());
  }

  /** Removes every key. Writes that are under way go on as if it had only missed. */
  synchronized void empty() {
    drop(own.info().slots());
  }

  /**
   * Takes the shard's slots and settings, unless the caller's are older than an earlier caller's.
   */
  private void follow(ShardState shard, long nowMillis) {
    ShardInfo info = shard.info().epoch() > own.info().epoch() ? shard.info() : own.info();
    Tenants tenants =
        shard.tenants().revision() > own.tenants().revision() ? shard.tenants() : own.tenants();
    if (!info.slots().equals(own.info().slots())) {
      drop(new SlotRange(info.slots().last() + 1, own.info().slots().last()));
    }
    own =
        new ShardState(
            info,
            0,
            Math.max(own.timeMillis(), nowMillis),
            own.lastVersion(),
            tenants,
            own.accounts(),
            Map.of());
  }

  /** With all that they leave behind, as no later sweep looks at those slots. */
  private void drop(SlotRange slots) {
    Span items = Kind.ITEM.in(tenant().generation(), slots);
    Garbage all = new Garbage();
    while (sweepAway(new Overlay(memory).keys(items, MAX_EVICTIONS))
        || sweepAway(all.orphans(own, memory))) {
      // Each round takes a bounded number.
    }
  }

  /** A key that could not stay even alone would otherwise push out all others first. */
  private void evictIfOversized(byte[] name) {
    Key key = Layout.item(tenant().generation(), Slots.of(name), name);
    Item item = Item.from(memory.get(key));
    long bytes = item == null ? 0 : name.length + item.contentBytes();
    if (item != null
        && (bytes > allowedBytes()
            || bytes + Memory.OVERHEAD_BYTES * (item.type() == KeyType.HASH ? item.elements() : 0)
                > heapBytes.getAsLong())) {
      sweepAway(List.of(key));
    }
  }

  /** Takes whole keys, coldest first. Their elements wait for a sweep, unless the heap is short. */
  private void evict() {
    for (int count = 0; count < MAX_EVICTIONS && isOverQuota(); count++) {
      evictColdest();
    }
    while (isOverHeap() && (sweepAway(garbage.orphans(own, memory)) || evictColdest())) {
      // Each round takes a bounded number.
    }
  }

  private boolean evictColdest() {
    return sweepAway(memory.coldest().stream().toList());
  }

  private boolean isOverQuota() {
    return own.account(namespace).bytes() > allowedBytes();
  }

  private boolean isOverHeap() {
    return memory.heapBytes() > heapBytes.getAsLong();
  }

  /** The shard's part of the quota goes by its slots. */
  private long allowedBytes() {
    long quotaBytes = tenant().get(NamespaceSetting.QUOTA);
    return quotaBytes == 0
        ? Long.MAX_VALUE
        : (long) ((double) quotaBytes * own.info().slots().size() / Slots.COUNT);
  }

  private boolean sweepAway(List<Key> keys) {
    if (!keys.isEmpty()) {
      apply(new Step.Sweep(0, keys.stream().map(Key::bytes).toList()));
    }
    return !keys.isEmpty();
  }

  private Applied apply(Step step) {
    Applied applied = Applied.of(step, 0, own, memory);
    applied.changes().forEach(memory::put);
    own = applied.state();
    onChange.accept(applied.changes().keySet());
    return applied;
  }

  private NamespaceInfo tenant() {
    return requireNonNull(own.tenant(namespace));
  }
}
