package dev.cairn.store.command;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.KeyChange;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Deletes the stored keys that a sweep names. Whatever can have come back to life since the leader
 * looked is checked again. An item is named only to evict it from a cache namespace.
 */
final class Sweeping {
  private Sweeping() {}

  static ShardState apply(Step.Sweep sweep, ShardState before, Overlay stored) {
    Retries retries = new Retries(stored, before.info().id(), before.timeMillis());
    Map<Integer, List<Key>> byGeneration = new TreeMap<>();
    for (byte[] bytes : sweep.keys()) {
      Key key = new Key(bytes);
      if (Layout.isOfShard(key)) {
        retries.reclaim(Layout.client(key));
      } else if (Layout.belongsTo(before.info(), key) && before.mayChange(key)) {
        byGeneration.computeIfAbsent(Kind.generation(key), _ -> new ArrayList<>()).add(key);
      }
    }
    ShardState state = before;
    for (NamespaceInfo tenant : before.tenants().byId().values()) {
      byGeneration.getOrDefault(tenant.feed(), List.of()).forEach(change -> forget(change, stored));
      if (byGeneration.containsKey(tenant.generation())) {
        Keyspace keys = new Keyspace(stored, state, tenant, 0);
        byGeneration.get(tenant.generation()).forEach(key -> sweep(key, keys));
        state = keys.state();
      }
    }
    return state;
  }

  private static void sweep(Key key, Keyspace keys) {
    if (Kind.ELEMENT.has(key)) {
      keys.stored.delete(key); // A life that has ended never goes on.
      return;
    }
    if (keys.stored.get(key) == null) {
      return;
    } else if (Kind.ITEM.has(key)) {
      keys.cell(Layout.itemKey(key), null).delete(KeyChange.Kind.DELETE);
    } else if (Kind.GARBAGE.has(key)) {
      tieUp(key, keys);
    } else if (Kind.ITEM.has(Layout.expiring(key))) {
      keys.cell(Layout.itemKey(Layout.expiring(key)), null).reclaim();
    } else {
      expireElement(key, keys);
    }
  }

  private static void expireElement(Key indexed, Keyspace keys) {
    Key element = Layout.expiring(indexed);
    KeyCell owner = KeyCell.ownerOf(element, keys);
    if (owner != null) {
      owner.reclaim();
    }
    if (owner != null && owner.stored() != null) {
      new SubCell(owner, Layout.subKey(element)).reclaim();
    } else {
      keys.stored.delete(element);
      tieUp(indexed, keys);
    }
  }

  private static void tieUp(Key looseEnd, Keyspace keys) {
    keys.stored.delete(looseEnd);
    keys.addLooseEnds(-1);
  }

  /** The slot remembers the last change that it dropped, so that no watcher misses one unawares. */
  private static void forget(Key change, Overlay stored) {
    Key last = Layout.change(Kind.generation(change), Kind.slot(change), 0);
    long version =
        Math.max(
            Layout.number(change),
            FeedReading.lastDropped(requireNonNullElse(stored.get(last), Overlay.ABSENT)));
    stored.delete(change);
    stored.put(last, ByteBuffer.allocate(Long.BYTES).putLong(version).array());
  }
}
