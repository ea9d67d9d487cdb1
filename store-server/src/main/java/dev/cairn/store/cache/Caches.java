package dev.cairn.store.cache;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.store.command.Applied;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Span;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The cache namespaces of one shard, which last while its replica leads in one term. Thread-safe.
 */
public final class Caches {
  private final Map<Integer, CacheSpace> byGeneration = new ConcurrentHashMap<>();
  private final AtomicInteger onNode;
  private final Consumer<Set<Key>> onChange;
  private long term;

  /**
   * Caches that share a quarter of the heap evenly with all others, which {@code onNode} counts.
   */
  public Caches(AtomicInteger onNode, Consumer<Set<Key>> onChange) {
    this.onChange = onChange;
    this.onNode = onNode;
  }

  /** The cache for a term, or null if a later term has begun. */
  public synchronized @Nullable CacheSpace of(
      long inTerm, ShardState shard, NamespaceInfo tenant, long nowMillis) {
    if (inTerm < term) {
      return null;
    } else if (inTerm > term) {
      drop(_ -> true);
      term = inTerm;
    }
    return byGeneration.computeIfAbsent(
        tenant.generation(),
        _ -> {
          onNode.incrementAndGet();
          return new CacheSpace(
              shard,
              tenant.id(),
              nowMillis,
              () -> Runtime.getRuntime().maxMemory() / 4 / Math.max(1, onNode.get()),
              onChange);
        });
  }

  /**
   * Frees all, for a replica that does not lead. Missing is always allowed, so any time will do.
   */
  public synchronized void clear() {
    drop(_ -> true);
  }

  /** Removes from one cache the keys that have the names of some items. */
  public void remove(int generation, Collection<Key> items) {
    Optional.ofNullable(byGeneration.get(generation)).ifPresent(cache -> cache.remove(items));
  }

  public void empty(int generation) {
    Optional.ofNullable(byGeneration.get(generation)).ifPresent(CacheSpace::empty);
  }

  /** Removes from each cache that is tied to a namespace what an entry has changed in that. */
  public void follow(ShardState before, Applied applied) {
    for (NamespaceInfo cache :
        byGeneration.isEmpty() ? List.<NamespaceInfo>of() : before.tenants().byId().values()) {
      NamespaceInfo followed =
          cache.cache() ? before.tenant((int) cache.get(NamespaceSetting.TIED_TO)) : null;
      if (followed != null) {
        Predicate<Key> isItem =
            key -> Kind.ITEM.has(key) && Kind.generation(key) == followed.generation();
        remove(cache.generation(), applied.changes().keySet().stream().filter(isItem).toList());
        if (applied.cleared().stream().map(Span::from).anyMatch(isItem)) {
          empty(cache.generation());
        }
      }
    }
  }

  /**
   * Frees some of what has expired or been cleared, and says whether it is worth going on at once.
   */
  public boolean sweep(ShardState shard, long nowMillis) {
    List<CacheSpace> live;
    synchronized (this) {
      Set<Integer> generations = byGeneration.isEmpty() ? Set.of() : shard.tenants().generations();
      drop(generation ->
          generation <= shard.tenants().lastNumber() && !generations.contains(generation));
      live =
          byGeneration.entrySet().stream()
              .filter(cache -> generations.contains(cache.getKey()))
              .map(Map.Entry::getValue)
              .toList();
    }
    return live.stream()
        .map(cache -> cache.sweep(shard, nowMillis))
        .reduce(false, Boolean::logicalOr);
  }

  private void drop(Predicate<Integer> generations) {
    int before = byGeneration.size();
    byGeneration.keySet().removeIf(generations);
    onNode.addAndGet(byGeneration.size() - before);
  }
}
