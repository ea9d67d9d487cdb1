package dev.cairn.store.shipping;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.store.command.Custody;
import dev.cairn.store.command.Journal;
import dev.cairn.store.command.ShardState;
import dev.cairn.store.command.Step;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Pairs;
import dev.cairn.store.engine.Span;
import dev.cairn.store.storage.ShardData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the records that a journal no longer keeps. It waits for no reader, so a dead link holds
 * nothing back.
 */
public final class Trimming {
  private static final long DEFAULT_KEEP_MILLIS = 3_600_000;
  private static final long MAX_BYTES = 1 << 30;

  /** A unit that returns must first have heard whether its last deletes are stranded. */
  private static final long MAX_GRACE_MILLIS = 60_000;

  private Trimming() {}

  /** The entry to log, once there is enough to go. It may block. */
  public static Optional<Step.Trim> find(
      ShardData data, NamespaceInfo tenant, long nowMillis, long ledMillis, boolean diskIsLow) {
    Custody custody = data.state().custody(tenant.id());
    long keepMillis = tenant.settings().getOrDefault(NamespaceSetting.CHANGES, DEFAULT_KEEP_MILLIS);
    long fromMillis =
        ledMillis < Math.min(keepMillis, MAX_GRACE_MILLIS) ? 0 : nowMillis - keepMillis;
    long maxBytes = diskIsLow ? Stretch.FULL_BYTES : MAX_BYTES;
    if (custody == null
        || custody.journal().keptBytes() == 0
        || (custody.journal().keptBytes() <= maxBytes
            && custody.journal().oldestMillis() >= fromMillis - keepMillis / 4)) {
      return Optional.empty();
    }
    Journal journal = custody.journal();
    return Optional.of(
        data.look(stored ->
            firstToKeep(
                stored,
                data.state(),
                tenant,
                journal,
                nowMillis,
                entry ->
                    entry.timeMillis() >= fromMillis
                        && journal.bytes() - entry.offset() <= maxBytes / 4 * 3)));
  }

  /** A binary search over the numbers that records may be stored under. */
  private static Step.Trim firstToKeep(
      Ordered stored,
      ShardState state,
      NamespaceInfo tenant,
      Journal journal,
      long nowMillis,
      Predicate<Journal.Entry> kept) {
    int generation = requireNonNull(tenant.link()).journal();
    Step.Trim trim =
        new Step.Trim(tenant.id(), generation, journal.head(), journal.bytes(), nowMillis);
    for (long low = 0, high = journal.head(); low < high; ) {
      long middle = (low + high) >>> 1;
      Span span = new Span(state.recordAfter(tenant, middle), state.recordAfter(tenant, high));
      List<Map.Entry<Key, byte[]>> found = new ArrayList<>();
      stored.read(span, cursor -> Pairs.read(cursor, span.from(), 1, found));
      Journal.Entry entry =
          found.isEmpty() ? null : Journal.Entry.TYPE.decode(found.get(0).getValue());
      if (entry != null && !kept.test(entry)) {
        low = entry.number();
      } else {
        high = middle;
        trim =
            entry == null
                ? trim
                : new Step.Trim(
                    tenant.id(),
                    generation,
                    Layout.number(found.get(0).getKey()),
                    entry.offset(),
                    entry.timeMillis());
      }
    }
    return trim;
  }
}
