package dev.cairn.store.shipping;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Answer;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Runs;
import dev.cairn.store.command.Custody;
import dev.cairn.store.command.Journal;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Parcels;
import dev.cairn.store.storage.ShardData;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One look at a shard's journal, as far as one state has it. */
record JournalReading(
    ShardData data, ShardState state, NamespaceInfo tenant, Custody custody, long nowMillis) {
  /** The next records for a pull or, for a {@code lag}, only how many there are. */
  Answer answer(Ask.Pull asked, boolean lag) {
    if (asked.detour() != null) {
      return answer(asked, asked.detour().end(), asked.detour().journalBytes(), lag);
    }
    Runs<Custody.Tenure> tenures = custody.tenureRuns();
    SlotRange slots =
        tenures.leading(
            asked.slots().upTo(state.info().slots().last()),
            tenure -> List.of(tenure.epoch(), tenure.end()));
    if (tenures.at(slots.first()).epoch() != asked.epoch()) {
      return Shipping.NOT_ITS_TENURE;
    }
    Runs<Long> cursors =
        new Runs<>(asked.cursors())
            .combine(
                slots,
                tenures,
                (cursor, tenure) ->
                    cursor == 0 ? tenure.start() : cursor < tenure.start() ? -1 : cursor);
    return answer(
        new Ask.Pull(slots, asked.epoch(), cursors.within(slots), false, null),
        tenant.cache() ? Ask.End.NONE : tenures.at(slots.first()).end(),
        custody.journal().bytes(),
        lag);
  }

  private Answer answer(Ask.Pull pull, Ask.End end, long journalBytes, boolean lag) {
    Journal journal = custody.journal();
    Ask.Ancestor ancestor = journal.ancestor();
    long born = ancestor == null ? 0 : ancestor.lastRecord();
    long last = pull.detour() == null ? journal.head() : pull.detour().ancestor().lastRecord();
    Runs<Long> cursors = new Runs<>(pull.cursors());
    long first = Collections.min(pull.cursors().values());
    Journal.Entry next = first < born || first == last ? null : entryAfter(first);
    List<SlotRange> lost =
        cursors.where(
            pull.slots(),
            cursor ->
                cursor < 0
                    || (cursor > last
                        ? pull.detour() == null
                        : cursor >= born
                            && cursor < last
                            && (cursor == first ? next : entryAfter(cursor)) == null));
    if (!lost.isEmpty()) {
      return new Answer.Lost(lost, journal.head());
    } else if (first < born) {
      return new Answer.Earlier(
          new Ask.Pull(
              pull.slots(),
              pull.epoch(),
              pull.cursors(),
              false,
              new Ask.Detour(requireNonNull(ancestor), end, journalBytes)));
    } else if (lag) {
      return next == null
          ? new Answer.Behind(pull.slots(), 0, 0, journalBytes)
          : new Answer.Behind(
              pull.slots(),
              journalBytes - next.offset(),
              Math.max(0, nowMillis - next.timeMillis()),
              journalBytes);
    }
    return page(pull, first, next, last, end);
  }

  private Answer page(
      Ask.Pull pull, long after, Journal.@Nullable Entry first, long last, Ask.End end) {
    SlotRange slots = pull.slots();
    Runs<Long> cursors = new Runs<>(pull.cursors());
    Map<Key, byte[]> merged = new LinkedHashMap<>();
    Set<Integer> omitted = new TreeSet<>();
    long reached = after;
    long timeMillis = 0;
    long bytes = 0;
    for (Journal.Entry entry = first;
        entry != null;
        entry = reached >= last || bytes >= Stretch.FULL_BYTES ? null : entryAfter(reached)) {
      long number = entry.number();
      Predicate<Integer> wanted = slot -> slots.contains(slot) && cursors.at(slot) < number;
      Pairs.unpack(
          entry.pairs(),
          (key, value) -> {
            if (wanted.test(Kind.slot(key))) {
              merged.put(key, value);
            }
          });
      entry.omitted().stream().filter(wanted).forEach(omitted::add);
      bytes += entry.pairs().length;
      reached = number;
      timeMillis = entry.timeMillis() - 1; // The next record may be of the same millisecond.
    }
    merged.keySet().removeIf(key -> !omitted.isEmpty() && omitted.contains(Kind.slot(key)));
    boolean level = reached >= last && pull.detour() == null;
    return new Answer.Changes(
        slots,
        Parcels.of(merged.entrySet()),
        reached,
        Math.min(end.version(), level ? state.lastVersion() : reached),
        Math.min(end.timeMillis(), level ? state.timeMillis() : timeMillis),
        omitted,
        !level
            ? Answer.Rest.MORE
            : end.equals(Ask.End.NONE) ? Answer.Rest.NOTHING_YET : Answer.Rest.NOTHING_EVER);
  }

  private Journal.@Nullable Entry entryAfter(long cursor) {
    byte[] stored = data.peek(state.recordAfter(tenant, cursor));
    return stored.length == 0 ? null : Journal.Entry.TYPE.decode(stored);
  }
}
