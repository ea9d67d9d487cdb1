package dev.cairn.store.link;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.protocol.unit.Spot;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Parcels;
import dev.cairn.store.shipping.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes slots equal to those of the source, by the difference alone. Each slot changes at once, and
 * can be read before and after, unless it is too large for one page.
 */
record Copying(Leg leg) {
  /** Copies a page of slots, or all the pages of one slot. */
  void copyFirstOf(SlotRange slots) throws InterruptedException {
    Spot from = Spot.startOf(slots.first());
    Runs<Mark> before = leg.marks();
    Answer.Page page = fetch(from, slots.last());
    Mark first = page.mark();
    if (!leg.marks().where(page.slots(), mark -> mark.forkFrom(first).isPresent()).isEmpty()) {
      new Stranding(leg).giveWay(page.slots(), first);
      return;
    }
    for (from = store(from, page, first, before);
        !from.isStart();
        from = store(from, page, first, before)) {
      page = fetch(from, from.slot());
    }
  }

  private Answer.Page fetch(Spot from, int lastSlot) throws InterruptedException {
    return (Answer.Page) leg.ask(new Ask.Copy(from, lastSlot, leg.source.epoch(), leg.link.self()));
  }

  /** Gives where it ended, which is before the page does if this unit holds much more there. */
  private Spot store(Spot from, Answer.Page page, Mark first, Runs<Mark> before)
      throws InterruptedException {
    int generation = leg.tenant.generation();
    Runs<Mark> marks = leg.marks();
    Stretch ours =
        leg.shard
            .data()
            .look(stored ->
                Stretch.read(stored, generation, from, page.next(), 2 * Stretch.FULL_BYTES));
    Map<Key, byte[]> held = new HashMap<>();
    ours.pairs().forEach(pair -> held.put(pair.getKey(), pair.getValue()));
    List<Map.Entry<Key, byte[]>> changes = new ArrayList<>();
    Set<Key> surplus = new HashSet<>(held.keySet());
    Pairs.unpack(
        Parcels.open(page.parcel()),
        (theirs, value) -> {
          Key key = Kind.under(generation, theirs);
          surplus.remove(key);
          if (Kind.spot(key).compareTo(ours.next()) < 0 && !Arrays.equals(held.get(key), value)) {
            changes.add(Map.entry(key, value));
          }
        });
    SlotRange slots =
        new SlotRange(from.slot(), ours.next().isStart() ? ours.next().slot() - 1 : from.slot());
    new Stranding(leg).keepMissing(slots, before, changes, held);
    surplus.forEach(key -> changes.add(Map.entry(key, Overlay.ABSENT)));
    Mark mark =
        ours.next().isStart()
            ? first
                .at(first.epoch(), first.cursor(), page.mark().version(), first.asOfMillis())
                .wholeFrom(page.mark().cursor())
            : first.wholeFrom(Long.MAX_VALUE).outdated();
    Leg.await(leg.patch(slots, marks, Runs.all(mark), generation, Pairs.pack(changes)));
    return ours.next();
  }
}
