package dev.cairn.store.shipping;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.protocol.unit.Spot;
import dev.cairn.store.command.Custody;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Parcels;
import dev.cairn.store.storage.ShardData;
import org.jspecify.annotations.Nullable;

/** A leader's answers about its links. They block. */
public record Shipping(ShardData data, Invalidations invalidations) {
  static final Answer NOT_ITS_TENURE =
      new Answer.NotNow("the units do not agree yet on the slots' home");

  /** Whether a pull is patient, and would bring no news. */
  public static boolean mayWait(Ask.Pull pull, ShardState state, int namespace) {
    Custody custody = state.custody(namespace);
    return pull.patient()
        && custody != null
        && state.info().slots().covers(pull.slots())
        && pull.cursors().values().stream().allMatch(cursor -> cursor == custody.journal().head())
        && (pull.epoch() == 0
            || custody.open().stream().anyMatch(open -> open.covers(pull.slots())));
  }

  /** Null if the shard no longer has the slot. */
  public @Nullable Answer answer(int namespace, Read.Link read, long nowMillis) {
    Ask ask = read.ask();
    try (ShardData.Frozen frozen =
        ask instanceof Ask.Copy || ask instanceof Ask.Digest ? data.freeze() : null) {
      ShardState state = frozen == null ? data.state() : frozen.state();
      SlotRange slots = state.info().slots();
      NamespaceInfo tenant = state.tenant(namespace);
      Custody custody = state.custody(namespace);
      if (!slots.contains(ask.slot())) {
        return null;
      } else if (tenant == null
          || custody == null
          || requireNonNull(tenant.link()).id() != read.link()) {
        return new Answer.NotNow("the namespace is not linked there");
      } else if (ask instanceof Ask.Progress progress) {
        Runs<Mark> marks =
            tenant.cache()
                ? invalidations.marks(tenant.link(), progress.source())
                : custody.markRuns();
        return new Answer.Standing(slots, marks.within(slots), custody.open());
      } else if (ask instanceof Ask.Copy copy) {
        return copy(copy, requireNonNull(frozen), tenant, custody);
      } else if (ask instanceof Ask.Digest digest) {
        return Stretch.read(
                requireNonNull(frozen).stored(),
                tenant.generation(),
                digest.from(),
                Spot.startOf(slots.last() + 1),
                Stretch.FULL_BYTES)
            .sum();
      }
      Answer answer =
          new JournalReading(data, state, tenant, custody, nowMillis)
              .answer(
                  ask instanceof Ask.Lag lag ? lag.pull() : (Ask.Pull) ask, ask instanceof Ask.Lag);
      // A replica that has just been deleted lacks records that the shard still has.
      return data.holds(slots) ? answer : null;
    }
  }

  /**
   * A tenure that has ended has its data only until the next begins, and only the next home knows
   * that it has not.
   */
  private static Answer copy(
      Ask.Copy copy, ShardData.Frozen frozen, NamespaceInfo tenant, Custody custody) {
    ShardState state = frozen.state();
    SlotRange asked = new SlotRange(copy.slot(), copy.lastSlot()).upTo(state.info().slots().last());
    Runs<Boolean> served =
        requireNonNull(tenant.link())
            .homeRuns()
            .map(home ->
                home.epoch() == copy.epoch()
                    || (home.previousEpoch() == copy.epoch() && home.unit() == copy.asker()))
            .combine(
                asked,
                custody.tenureRuns(),
                (fits, tenure) -> fits && tenure.epoch() == copy.epoch());
    if (!served.at(asked.first())) {
      return NOT_ITS_TENURE;
    }
    SlotRange slots =
        custody.markRuns().leading(served.leading(asked, fits -> fits), Mark::takeovers);
    Stretch stretch =
        Stretch.read(
            frozen.stored(),
            tenant.generation(),
            copy.from(),
            Spot.startOf(slots.last() + 1),
            Stretch.FULL_BYTES);
    return new Answer.Page(
        slots,
        Parcels.of(stretch.pairs()),
        stretch.next(),
        custody
            .markRuns()
            .at(slots.first())
            .at(copy.epoch(), custody.journal().head(), state.lastVersion(), state.timeMillis()));
  }
}
