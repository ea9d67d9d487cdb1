package dev.cairn.store.link;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.store.engine.Parcels;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Keeps a leg of a durable namespace level with its source: by the journal, and where that fails by
 * a copy.
 */
record Following(Leg leg) {
  /** What has been copied is brought level so often, so that a long copy needs no long journal. */
  private static final int PAGES_PER_ROUND = 8;

  /** Returns only by throwing. */
  void run() throws InterruptedException {
    for (int pages = 1; ; pages++) {
      SlotRange slots = leg.slots();
      List<SlotRange> uncopied =
          leg.marks().where(slots, mark -> !mark.follows(leg.source.epoch()));
      if (uncopied.isEmpty()) {
        stream(slots, Long.MAX_VALUE);
      } else if (pages % PAGES_PER_ROUND == 0 && uncopied.get(0).first() > slots.first()) {
        stream(slots.upTo(uncopied.get(0).first() - 1), PAGES_PER_ROUND);
      } else {
        new Copying(leg).copyFirstOf(uncopied.get(0));
      }
    }
  }

  /**
   * Asks for each page while the one before is being logged. It returns when anything else is to be
   * done.
   */
  private void stream(SlotRange slots, long maxPages) throws InterruptedException {
    boolean live = maxPages == Long.MAX_VALUE;
    CompletableFuture<?> logged = completedFuture(true);
    Runs<Mark> marks = leg.marks();
    boolean plain = true;
    for (long pages = 0; plain && pages < maxPages; pages++) {
      Answer answer = leg.ask(Ask.Pull.of(slots, leg.source.epoch(), marks, live && pages > 0));
      Leg.await(logged);
      if (answer instanceof Answer.Lost lost) {
        for (SlotRange run : lost.lost()) {
          leg.remark(run, Mark::outdated);
        }
        return;
      }
      Answer.Changes page = (Answer.Changes) answer;
      Runs<Mark> next = after(page, marks);
      // While any slot is still to be copied, the leg as a whole is no further.
      Runnable arrived = live && page.omitted().isEmpty() ? () -> leg.has(page) : () -> {};
      if (isProgress(marks.within(page.slots()), next.within(page.slots()))) {
        logged =
            leg.patch(
                    page.slots(), marks, next, leg.tenant.generation(), Parcels.open(page.parcel()))
                .thenRun(arrived);
        marks = next;
      } else if (page.rest() == Answer.Rest.NOTHING_EVER && live) {
        throw new Leg.Setback("this unit has yet to hear of a switch");
      } else {
        arrived.run();
      }
      if (!page.slots().equals(slots)) {
        leg.endAt(page.slots().last());
      }
      plain =
          page.slots().equals(slots)
              && page.omitted().isEmpty()
              && (page.rest() == Answer.Rest.MORE
                  || (live && page.rest() == Answer.Rest.NOTHING_YET));
    }
    Leg.await(logged);
  }

  /** With the last of a tenure that was handed over, a slot is at the start of the next. */
  private Runs<Mark> after(Answer.Changes page, Runs<Mark> before) {
    Runs<Mark> marks = before.map(mark -> mark.after(page));

    if (page.rest() == Answer.Rest.NOTHING_EVER) {
      marks.combine(
          page.slots(),
          leg.link.homeRuns(),
          (mark, home) ->
              home.previousEpoch() == mark.epoch()
                  ? mark.at(home.epoch(), 0, mark.version(), mark.asOfMillis())
                  : mark);
    }
    page.omitted()
        .forEach(slot -> marks.set(new SlotRange(slot, slot), before.at(slot).outdated()));
    return marks;
  }

  /** An idle link logs nothing, though the source's time and versions move on. */
  private static boolean isProgress(Map<Integer, Mark> before, Map<Integer, Mark> after) {
    Function<Mark, ?> place = mark -> List.of(mark.epoch(), mark.cursor(), mark.stale());
    return !before.values().stream()
        .map(place)
        .toList()
        .equals(after.values().stream().map(place).toList());
  }
}
