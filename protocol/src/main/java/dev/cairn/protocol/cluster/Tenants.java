package dev.cairn.protocol.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.cairn.protocol.unit.Linkage;
import io.protostuff.Tag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All namespaces. The placement driver decides them, and each shard adopts them through its log.
 *
 * @param revision rises with every change
 * @param lastNumber the highest id, generation or feed that has been given out
 */
public record Tenants(
    @Tag(1) long revision, @Tag(2) int lastNumber, @Tag(3) Map<Integer, NamespaceInfo> byId) {
  /** What a shard knows before it has adopted any. */
  public static final Tenants NONE = new Tenants(0, 0, Map.of());

  /** Those of a new cluster. */
  public static final Tenants FIRST = NONE.create(NamespaceInfo.DEFAULT, false, Map.of());

  public Optional<NamespaceInfo> named(String name) {
    return byId.values().stream().filter(namespace -> namespace.name().equals(name)).findFirst();
  }

  /** The numbers under which data or changes are stored. */
  public Set<Integer> generations() {
    return byId.values().stream().flatMapToInt(NamespaceInfo::generations).boxed().collect(toSet());
  }

  public List<NamespaceInfo> linked() {
    return byId.values().stream().filter(namespace -> namespace.link() != null).toList();
  }

  public Tenants create(String name, boolean cache, Map<NamespaceSetting, Long> settings) {
    int id = lastNumber + 1;
    return with(id, new NamespaceInfo(name, id, id, 0, cache, Map.of(), null, 0), id)
        .set(id, settings);
  }

  /** Changes the settings that are given. */
  public Tenants set(int id, Map<NamespaceSetting, Long> changes) {
    NamespaceInfo old = byId.get(id);
    if (old == null) {
      return this;
    }
    Map<NamespaceSetting, Long> settings = new TreeMap<>(old.settings());
    settings.putAll(changes);
    settings
        .entrySet()
        .removeIf(setting ->
            setting.getValue() == 0
                || setting.getKey()
                    == (old.cache() ? NamespaceSetting.CHANGES : NamespaceSetting.TIED_TO));
    int feed =
        !settings.containsKey(NamespaceSetting.CHANGES)
            ? 0
            : old.feed() != 0 ? old.feed() : lastNumber + 1;
    return with(
        id,
        new NamespaceInfo(
            old.name(),
            id,
            old.generation(),
            feed,
            old.cache(),
            settings,
            old.link(),
            old.incoming()),
        Math.max(lastNumber, feed));
  }

  /**
   * Empties a namespace, unless it has been emptied since it had that generation, or is copied
   * between units.
   */
  public Tenants clear(int id, int generation) {
    NamespaceInfo old = byId.get(id);
    return old == null || old.generation() != generation || (old.link() != null && !old.cache())
        ? this
        : with(
            id,
            old.storedUnder(lastNumber + 1, old.feed() == 0 ? 0 : lastNumber + 2),
            lastNumber + 2);
  }

  /**
   * Starts a restore into a durable namespace that is in no link and has that generation, in place
   * of any other.
   */
  public Tenants receive(int id, int generation) {
    NamespaceInfo old = byId.get(id);
    return old == null || old.cache() || old.link() != null || old.generation() != generation
        ? this
        : with(id, old.receivingUnder(lastNumber + 1), lastNumber + 1);
  }

  /** Ends a restore. What it has received becomes the namespace's keys, or is deleted. */
  public Tenants endRestore(int id, int incoming, boolean keep) {
    NamespaceInfo old = byId.get(id);
    return old == null || incoming == 0 || old.incoming() != incoming
        ? this
        : with(
            id,
            keep
                ? old.storedUnder(incoming, old.feed() == 0 ? 0 : lastNumber + 1)
                : old.receivingUnder(0),
            lastNumber + 1);
  }

  public Tenants drop(int id) {
    return id == NamespaceInfo.DEFAULT_ID || !byId.containsKey(id) || byId.get(id).link() != null
        ? this
        : with(id, null, lastNumber);
  }

  /**
   * Links a namespace that is in no link and has that generation. Any unit but the first starts
   * empty, and writable.
   */
  public Tenants link(int id, int generation, Linkage link) {
    NamespaceInfo old = byId.get(id);
    if (old == null
        || old.generation() != generation
        || old.link() != null
        || old.incoming() != 0
        || linked().size() >= Linkage.MAX_NAMESPACES) {
      return this;
    }
    Tenants ready =
        link.unit(link.self()).revision() == 0
            ? this
            : clear(id, generation).set(id, Map.of(NamespaceSetting.READ_ONLY, 0L));
    Linkage stored = link.storedUnder(ready.lastNumber + 1, ready.lastNumber + 2);
    return ready.with(id, requireNonNull(ready.byId.get(id)).with(stored), stored.lastShelf());
  }

  /**
   * Changes a namespace's link, if it is that one. It ends once this unit has left it, or is alone
   * in it.
   */
  public Tenants relink(int id, long linkId, UnaryOperator<Linkage> change) {
    NamespaceInfo old = byId.get(id);
    Linkage link = old == null ? null : old.link();
    if (old == null || link == null || link.id() != linkId) {
      return this;
    }
    Linkage next = change.apply(link);
    boolean goesOn =
        next.numberOf(link.unit(link.self()).clusterId()).equals(Optional.of(link.self()))
            && !next.others().isEmpty();
    return next.equals(link)
        ? this
        : with(id, old.with(goesOn ? next : null), Math.max(lastNumber, next.lastShelf()));
  }

  /** For a cluster that no other unit knows. */
  public Tenants unlinked() {
    Tenants alone = this;
    for (NamespaceInfo namespace : linked()) {
      alone = alone.with(namespace.id(), namespace.with(null), lastNumber);
    }
    return alone;
  }

  /** The same namespaces, ahead of any changes that may have been lost. */
  public Tenants leap(int gap) {
    return new Tenants(revision + gap, lastNumber + gap, byId);
  }

  private Tenants with(int id, @Nullable NamespaceInfo changed, int newLastNumber) {
    Map<Integer, NamespaceInfo> all = new LinkedHashMap<>(byId);
    all.compute(id, (_, _) -> changed);
    return new Tenants(revision + 1, newLastNumber, all);
  }
}
