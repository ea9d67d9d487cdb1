package dev.cairn.protocol.cluster;

import static java.util.stream.Collectors.toSet;

import io.protostuff.Tag;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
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
    return byId.values().stream()
        .flatMap(namespace -> Stream.of(namespace.generation(), namespace.feed()))
        .filter(number -> number != 0)
        .collect(toSet());
  }

  public Tenants create(String name, boolean cache, Map<NamespaceSetting, Long> settings) {
    int id = lastNumber + 1;
    return with(id, new NamespaceInfo(name, id, id, 0, cache, Map.of()), id).set(id, settings);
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
        .removeIf(
            setting ->
                setting.getValue() == 0
                    || (old.cache() && setting.getKey() == NamespaceSetting.CHANGES));
    int feed =
        !settings.containsKey(NamespaceSetting.CHANGES)
            ? 0
            : old.feed() != 0 ? old.feed() : lastNumber + 1;
    return with(
        id,
        new NamespaceInfo(old.name(), id, old.generation(), feed, old.cache(), settings),
        Math.max(lastNumber, feed));
  }

  /** Empties a namespace, unless it has been emptied since it had that generation. */
  public Tenants clear(int id, int generation) {
    NamespaceInfo old = byId.get(id);
    return old == null || old.generation() != generation
        ? this
        : with(
            id,
            new NamespaceInfo(
                old.name(),
                id,
                lastNumber + 1,
                old.feed() == 0 ? 0 : lastNumber + 2,
                old.cache(),
                old.settings()),
            lastNumber + 2);
  }

  public Tenants drop(int id) {
    return id == NamespaceInfo.DEFAULT_ID || !byId.containsKey(id)
        ? this
        : with(id, null, lastNumber);
  }

  /** The same namespaces, ahead of any changes that may have been lost. */
  public Tenants leap(int gap) {
    return new Tenants(revision + gap, lastNumber + gap, byId);
  }

  private Tenants with(int id, @Nullable NamespaceInfo changed, int newLastNumber) {
    Map<Integer, NamespaceInfo> all = new LinkedHashMap<>(byId);
    all.compute(id, (same, old) -> changed);
    return new Tenants(revision + 1, newLastNumber, all);
  }
}
