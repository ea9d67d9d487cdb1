package dev.cairn.store.link;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.store.command.Item;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Parcels;
import dev.cairn.store.engine.Span;
import dev.cairn.store.shipping.Stretch;
import dev.cairn.store.storage.ShardData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sets aside what this unit holds beyond the point from which a forced switch went on. Safe to
 * repeat.
 */
final class Stranding {
  private final Leg leg;
  private final List<Map.Entry<Key, byte[]>> gathered = new ArrayList<>();
  private long gatheredBytes;

  Stranding(Leg leg) {
    this.leg = leg;
  }

  /** Leaves the slots ready to be copied from a home whose mark is {@code theirs}. */
  void giveWay(SlotRange slots, Mark theirs) throws InterruptedException {
    for (var run : leg.marks().in(slots)) {
      if (run.value().isAheadOf(theirs)) {
        Mark.Takeover fork = run.value().forkFrom(theirs).orElseThrow();
        try (ShardData.Frozen frozen = leg.shard.data().freeze()) {

          keepWrites(run.slots(), fork, frozen.stored(), shelf(theirs, false));
          for (var tenure :
              requireNonNull(frozen.state().custody(leg.tenant.id()))
                  .tenureRuns()
                  .in(run.slots())) {
            keepDeletes(
                tenure.slots(), tenure.value().epoch(), fork, frozen.stored(), shelf(theirs, true));
          }
        }
      }
    }
    leg.remark(slots, mark -> mark.yieldedTo(theirs));
  }

  /**
   * Lists as deleted the items of the home's that slots which have yielded must once have had, and
   * lack.
   */
  void keepMissing(
      SlotRange slots, Runs<Mark> marks, List<Map.Entry<Key, byte[]>> theirs, Map<Key, byte[]> ours)
      throws InterruptedException {
    for (var run : marks.in(slots)) {
      Mark mark = run.value();
      for (Map.Entry<Key, byte[]> pair :
          mark.hasYielded() ? theirs : List.<Map.Entry<Key, byte[]>>of()) {
        Key key = pair.getKey();
        Item item =
            Kind.ITEM.has(key) && run.slots().contains(Kind.slot(key))
                ? Item.from(pair.getValue())
                : null;
        if (item != null
            && !item.isHidden()
            && item.version() <= mark.version()
            && !item.isExpiredAt(leg.shard.parts().clock().nowMillis())
            && isGone(Item.from(ours.get(key)))) {
          add(run.slots(), shelf(mark, true), tombstone(key, mark.version()));
        }
      }
      flush(run.slots(), shelf(mark, true));
    }
  }

  private int shelf(Mark mark, boolean ofDeletes) {
    return Optional.ofNullable(leg.shard.data().state().tenant(leg.tenant.id()))
        .map(NamespaceInfo::link)
        .orElse(leg.link)
        .shelf(Math.max(0, mark.takeovers().size() - 1), ofDeletes);
  }

  private static Map.Entry<Key, byte[]> tombstone(Key key, long version) {
    return Map.entry(key, Item.string(Overlay.ABSENT, version, 0).stored());
  }

  /** A collection's elements go first, so that it is never listed in part. */
  private void keepWrites(SlotRange slots, Mark.Takeover fork, Ordered stored, int into)
      throws InterruptedException {
    int generation = leg.tenant.generation();
    walk(
        stored,
        Kind.ITEM.in(generation, slots),
        pair -> {
          Item item = new Item(pair.getValue());
          if (item.version() > fork.version() && !item.isHidden()) {
            if (item.isCollection()) {
              walk(
                  stored,
                  Layout.elements(generation, Kind.slot(pair.getKey()), item.life(), SubRange.ALL),
                  element -> add(slots, into, element));
            }
            add(slots, into, pair);
          }
        });
    flush(slots, into);
  }

  /**
   * The journal also knows of deletes whose keys the new home has written since. It may have been
   * trimmed.
   */
  private void keepDeletes(
      SlotRange slots, long epoch, Mark.Takeover fork, Ordered stored, int into)
      throws InterruptedException {
    long start = epoch == fork.epoch() ? fork.cursor() : 0;
    long cursor = start;
    for (int first = slots.first();
        epoch != 0 && epoch >= fork.epoch() && first <= slots.last(); ) {
      Answer answer =
          leg.ask(
              leg.link.self(),
              new Ask.Pull(
                  new SlotRange(first, slots.last()), epoch, Map.of(first, cursor), false, null));
      if (answer instanceof Answer.Changes page) {
        List<Key> touched = new ArrayList<>();
        Pairs.unpack(Parcels.open(page.parcel()), (key, _) -> touched.add(key));
        for (Key key : touched) {
          if (Kind.ITEM.has(key) && isGone(Item.from(stored.get(key)))) {
            add(slots, into, tombstone(key, page.cursor()));
          }
        }
        cursor = page.rest() == Answer.Rest.MORE ? page.cursor() : start;
        first = page.rest() == Answer.Rest.MORE ? first : page.slots().last() + 1;
      } else {
        cursor = start;
        first = ((Answer.Lost) answer).lost().get(0).last() + 1;
      }
    }
    flush(slots, into);
  }

  private static boolean isGone(@Nullable Item item) {
    return item == null || item.isHidden();
  }

  private void add(SlotRange slots, int into, Map.Entry<Key, byte[]> pair)
      throws InterruptedException {
    gathered.add(pair);
    gatheredBytes += Pairs.bytesOf(pair);
    if (gatheredBytes >= Stretch.FULL_BYTES) {
      flush(slots, into);
    }
  }

  private void flush(SlotRange slots, int into) throws InterruptedException {
    if (!gathered.isEmpty()) {
      Runs<Mark> marks = leg.marks();
      Leg.await(leg.patch(slots, marks, marks, into, Pairs.pack(gathered)));
      gathered.clear();
      gatheredBytes = 0;
    }
  }

  private interface Visitor {
    void visit(Map.Entry<Key, byte[]> pair) throws InterruptedException;
  }

  /** In pages, so that the visitor does not block inside the database. */
  private static void walk(Ordered stored, Span span, Visitor visitor) throws InterruptedException {
    for (Key next = span.from(); next != null; ) {
      Key from = next;
      List<Map.Entry<Key, byte[]>> pairs = new ArrayList<>();
      next = stored.read(span, cursor -> Pairs.read(cursor, from, Stretch.FULL_BYTES, pairs));
      for (Map.Entry<Key, byte[]> pair : pairs) {
        visitor.visit(pair);
      }
    }
  }
}
