package dev.cairn.store.command;

import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Parcels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Stores part of a backup as it is, under a generation that nothing reads yet. */
final class Loading {
  private Loading() {}

  static Result apply(Write.Load load, Keyspace keys) {
    if (load.incoming() == 0 || load.incoming() != keys.tenant.incoming()) {
      throw new Refused(Refusal.NOT_RESTORING);
    }
    int looseEnds = 0;
    for (Map.Entry<Key, byte[]> pair : own(load, keys.slots())) {
      Key key = pair.getKey();
      keys.stored.put(key, pair.getValue());
      looseEnds +=
          Kind.EXPIRY.has(key)
                  || Kind.GARBAGE.has(key)
                  || (Kind.ITEM.has(key) && new Item(pair.getValue()).isCollection())
              ? 1
              : 0;
    }
    keys.addLooseEnds(looseEnds);
    keys.keepVersionsAbove(load.version());
    return new Result.Counted(keys.slots().last(), true);
  }

  /** Whether commands and sweeps can read it. It may throw as well. */
  private static boolean isSound(Key key, byte[] value) {
    if (Kind.ITEM.has(key)) {
      return new Item(value).isWellFormed();
    }
    return Kind.DATA.stream().anyMatch(kind -> kind.has(key))
        && value.length > 0
        && Layout.number(key) >= 0
        && (Kind.EXPIRY.has(key)
            ? Kind.ITEM.has(Layout.expiring(key)) || Layout.number(Layout.expiring(key)) >= 0
            : !Kind.ELEMENT.has(key) || Item.expiryOfElement(value) >= 0);
  }

  private static List<Map.Entry<Key, byte[]>> own(Write.Load load, SlotRange slots) {
    List<Map.Entry<Key, byte[]>> pairs = new ArrayList<>();
    try {
      Pairs.unpack(
          Parcels.open(load.parcel()),
          (key, value) -> {
            if (!isSound(key, value)) {
              throw new IllegalArgumentException("it is no data");
            } else if (slots.contains(Kind.slot(key))) {
              pairs.add(Map.entry(Kind.under(load.incoming(), key), value));
            }
          });
    } catch (RuntimeException malformed) {
      throw new Refused(Refusal.FAULT); // Thrown on, it would stop every replica, at every start.
    }
    return pairs;
  }
}
