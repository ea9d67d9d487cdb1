package dev.cairn.store.link;

import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Parcels;
import dev.cairn.store.shipping.Invalidations;
import java.util.ArrayList;
import java.util.List;

/**
 * Removes from a leg of a cache the keys that its source invalidates, and all of them if it may
 * have missed any.
 */
record Invalidating(Leg leg) {
  /** Returns only by throwing. */
  void run() throws InterruptedException {
    Invalidations heard = leg.shard.invalidations();
    int unit = leg.source.unit();
    while (true) {
      Answer answer = leg.ask(Ask.Pull.of(leg.slots(), 0, heard.marks(leg.link, unit), true));
      if (answer instanceof Answer.Lost lost) {
        leg.shard.caches().empty(leg.tenant.generation());
        lost.lost()
            .forEach(slots ->
                heard.advance(leg.link, unit, slots, mark -> mark.at(0, lost.head(), 0, 0)));
      } else {
        Answer.Changes page = (Answer.Changes) answer;
        List<Key> keys = new ArrayList<>();
        Pairs.unpack(Parcels.open(page.parcel()), (key, _) -> keys.add(key));
        leg.shard.caches().remove(leg.tenant.generation(), keys);
        heard.advance(leg.link, unit, page.slots(), mark -> mark.after(page));
        leg.has(page);
        leg.endAt(page.slots().last());
      }
    }
  }
}
