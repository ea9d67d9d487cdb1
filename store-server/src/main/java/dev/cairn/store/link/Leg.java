package dev.cairn.store.link;

import static java.util.Objects.requireNonNull;

import dev.cairn.client.Gateway;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Home;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.store.command.Custody;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.shard.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;

/**
 * Some slots of one shard, and the unit that they follow. One thread works for a leg, and blocks as
 * it likes, until {@link Links} interrupts it.
 */
final class Leg {
  /** A unit, in one tenure. A cache has no tenures. */
  record Source(int unit, long epoch) {
    static Source of(Home home) {
      return new Source(home.unit(), home.epoch());
    }
  }

  /** The leg must start over from what is stored. */
  static final class Setback extends RuntimeException {
    Setback(String reason) {
      super(reason, null, false, false);
    }
  }

  private static final Source NO_SOURCE = new Source(-1, 0);

  /** How far another unit's time may pull this one's forward. */
  private static final long MAX_SKEW_MILLIS = 1_000;

  final Shard shard;
  final NamespaceInfo tenant;
  final Linkage link;
  final Source source;
  private final Remotes remotes;
  private final Map<Integer, Gateway.Route> routes = new HashMap<>();
  private volatile SlotRange slots;
  private long answers;

  /** Until when it is known to have all that the source has written. */
  private volatile long levelMillis;

  Leg(Shard shard, NamespaceInfo tenant, Source source, SlotRange slots, Remotes remotes) {
    this.shard = shard;
    this.tenant = tenant;
    this.link = requireNonNull(tenant.link());
    this.source = source;
    this.slots = slots;
    this.remotes = remotes;
    this.levelMillis = nowMillis();
  }

  /** What a shard's slots must follow now. */
  static List<Runs.Run<Source>> wanted(ShardState state, NamespaceInfo tenant) {
    Linkage link = requireNonNull(tenant.link());
    SlotRange slots = state.info().slots();
    if (tenant.cache()) {
      return link.others().stream()
          .map(unit -> new Runs.Run<>(slots, new Source(unit, 0)))
          .toList();
    }
    Custody custody = requireNonNull(state.custody(tenant.id()));
    Runs<Source> sources = Runs.all(NO_SOURCE);
    for (var run : link.homeRuns().in(slots)) {
      sources.combine(
          run.slots(),
          custody.markRuns(),
          (_, mark) -> Source.of(run.value().followedBy(link.self(), mark)));
    }
    custody.open().forEach(open -> sources.set(open, NO_SOURCE));
    return sources.in(slots).stream().filter(run -> !run.value().equals(NO_SOURCE)).toList();
  }

  SlotRange slots() {
    return slots;
  }

  /** Leaves the later slots, which the source has in another shard, to another leg. */
  void endAt(int lastSlot) {
    slots = slots.upTo(lastSlot);
  }

  /**
   * Notes that all of a page is here. After the last, the source holds its answer back until it has
   * news.
   */
  void has(Answer.Changes page) {
    levelMillis =
        page.rest() == Answer.Rest.MORE ? page.timeMillis() : nowMillis() + Read.WAIT_MILLIS;
  }

  /** From any thread. A leg that copies, or hears nothing, counts from its start. */
  long lagMillis() {
    return Math.max(0, nowMillis() - levelMillis);
  }

  private long nowMillis() {
    return shard.parts().clock().nowMillis();
  }

  /** How many answers it has had that were of use. */
  long answers() {
    return answers;
  }

  /**
   * Turns to a copy from the present home, if the unit that handed the slots over is what fails.
   */
  void giveUpOnPrevious() throws InterruptedException {
    for (SlotRange handedOver :
        link.homeRuns()
            .where(
                slots,
                home ->
                    home.isHandedOver()
                        && home.previousEpoch() == source.epoch
                        && home.unit() != link.self())) {
      try {
        remark(handedOver, Mark::outdated);
      } catch (Setback notLeading) {
        // It is tried again, here or under the next leader.
      }
    }
  }

  Runs<Mark> marks() {
    Custody custody = shard.data().state().custody(tenant.id());
    if (custody == null) {
      throw new Setback("the link has ended");
    }
    return custody.markRuns();
  }

  Answer ask(Ask ask) throws InterruptedException {
    return ask(source.unit, ask);
  }

  /** An answer that is of use. */
  Answer ask(int unit, Ask ask) throws InterruptedException {
    if (!routes.containsKey(unit)) {
      routes.put(unit, await(remotes.of(link.unit(unit))).open(link.unit(unit).namespace()));
    }
    Result result = await(routes.get(unit).ask(new Read.Link(link.id(), ask)));
    if (result instanceof Result.Refused refused) {
      throw new Setback(refused.message());
    }
    Answer answer = ((Result.Link) result).answer();
    if (answer instanceof Answer.NotNow notNow) {
      throw new Setback(notNow.reason());
    }
    answers++;

    return answer instanceof Answer.Earlier earlier ? ask(unit, earlier.pull()) : answer;
  }

  /** Logs data and marks together. It fails unless the marks are still those expected. */
  CompletableFuture<?> patch(
      SlotRange patched, Runs<Mark> expected, Runs<Mark> next, int generation, byte[] pairs) {
    if (shard.parts().room().isLow()) {
      throw new Setback("the disk is nearly full");
    }
    Map<Integer, Mark> marks = next.within(patched);
    // A key that was seen to expire there must not be seen again here.
    long nowMillis = nowMillis();
    long timeMillis =
        marks.values().stream()
            .mapToLong(mark -> Math.min(mark.asOfMillis(), nowMillis + MAX_SKEW_MILLIS))
            .reduce(nowMillis, Math::max);
    return shard
        .replica()
        .propose(
            new Step.Patch(
                timeMillis,
                tenant.id(),
                link.journal(),
                patched,
                expected.within(patched),
                marks,
                generation,
                pairs))
        .thenAccept(applied -> {
          if (applied.replies().isEmpty()) {
            throw new Setback("the slots have moved on");
          }
        });
  }

  /** Changes marks alone. */
  void remark(SlotRange marked, UnaryOperator<Mark> change) throws InterruptedException {
    Runs<Mark> marks = marks();
    await(patch(marked, marks, marks.map(change), tenant.generation(), Overlay.ABSENT));
  }

  static <T> T await(CompletableFuture<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (ExecutionException e) {
      throw new Setback(String.valueOf(requireNonNull(e.getCause()).getMessage()));
    }
  }
}
