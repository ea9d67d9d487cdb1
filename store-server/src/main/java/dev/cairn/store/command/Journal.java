package dev.cairn.store.command;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.wire.MessageType;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Overlay;
import dev.cairn.store.engine.Pairs;
import io.protostuff.Tag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a shard has written in a linked namespace, for other units to fetch: one record for each log
 * entry. A record is numbered from the shard's versions, and stored under the number of the one
 * before it. So a reader needs no scan, and cannot pass over a record that is missing.
 *
 * @param head the last record, or 0
 * @param bytes of all records ever
 * @param trimmedBytes of those that are no longer kept here
 * @param oldestMillis when the first that is kept was written
 * @param ancestor who has the records from before this shard was split off
 */
public record Journal(
    @Tag(1) long head,
    @Tag(2) long bytes,
    @Tag(3) long trimmedBytes,
    @Tag(4) long oldestMillis,
    @Tag(5) Ask.@Nullable Ancestor ancestor) {
  static final Journal EMPTY = new Journal(0, 0, 0, 0, null);

  /** Leaves a page of records room in a request. */
  private static final int MAX_RECORD_BYTES = 20 << 20;

  /**
   * One record.
   *
   * @param offset the bytes of all before it
   * @param omitted slots whose changes did not fit, and which other units must copy afresh
   */
  public record Entry(
      @Tag(1) long number,
      @Tag(2) long offset,
      @Tag(3) long timeMillis,
      @Tag(4) byte[] pairs,
      @Tag(5) Set<Integer> omitted) {
    public static final MessageType<Entry> TYPE = MessageType.of(Entry.class);
  }

  public long keptBytes() {
    return bytes - trimmedBytes;
  }

  /** Records what a log entry has changed in each linked namespace. */
  static ShardState recordChanges(ShardState before, Overlay stored) {
    ShardState state = before;
    for (int namespace : before.custodies().keySet()) {
      NamespaceInfo tenant = requireNonNull(before.tenant(namespace));
      List<Map.Entry<Key, byte[]>> changes = new ArrayList<>();
      for (Map.Entry<Key, byte[]> change : stored.changes().entrySet()) {
        if (Kind.isData(change.getKey())
            && Kind.generation(change.getKey()) == tenant.generation()) {
          changes.add(change);
        }
      }
      state = append(state, tenant, changes, stored);
    }
    return state;
  }

  /** Records that keys of a cache are to go in the other units too. */
  static ShardState recordInvalidations(Step.Invalidate step, ShardState state, Overlay stored) {
    NamespaceInfo tenant = state.tenant(step.namespace());
    return tenant == null || tenant.link() == null
        ? state
        : append(
            state,
            tenant,
            step.keys().stream()
                .map(key ->
                    Map.entry(Layout.item(tenant.generation(), Slots.of(key), key), Overlay.ABSENT))
                .toList(),
            stored);
  }

  /** That of a shard which is split off from the one that begins at {@code parentSlot}. */
  Journal inherited(int parentSlot) {
    return new Journal(head, bytes, bytes, 0, new Ask.Ancestor(parentSlot, head));
  }

  Journal trimmed(Step.Trim trim) {
    return trim.offset() <= trimmedBytes
        ? this
        : new Journal(head, bytes, trim.offset(), trim.oldestMillis(), ancestor);
  }

  private static ShardState append(
      ShardState state,
      NamespaceInfo tenant,
      List<Map.Entry<Key, byte[]>> changes,
      Overlay stored) {
    if (changes.isEmpty()) {
      return state;
    }
    Custody custody = requireNonNull(state.custody(tenant.id()));
    Journal old = custody.journal();
    long number = state.nextVersion(state.lastVersion());
    Set<Integer> omitted = oversized(changes);
    byte[] entry =
        Entry.TYPE.encode(
            new Entry(
                number,
                old.bytes,
                state.timeMillis(),
                Pairs.pack(
                    omitted.isEmpty()
                        ? changes
                        : changes.stream()
                            .filter(change -> !omitted.contains(Kind.slot(change.getKey())))
                            .toList()),
                omitted));
    stored.put(state.recordAfter(tenant, old.head), entry);
    var next =
        new Journal(
            number,
            old.bytes + entry.length,
            old.trimmedBytes,
            old.keptBytes() == 0 ? state.timeMillis() : old.oldestMillis,
            old.ancestor);
    return state.advancedTo(state.timeMillis(), number).with(tenant.id(), custody.with(next));
  }

  /** The slots with the most changes, as many as must go for the rest to fit. */
  private static Set<Integer> oversized(List<Map.Entry<Key, byte[]>> changes) {
    long left = changes.stream().mapToLong(Pairs::bytesOf).sum();
    if (left <= MAX_RECORD_BYTES) {
      return Set.of();
    }
    Map<Integer, Long> bySlot = new TreeMap<>();
    changes.forEach(change ->
        bySlot.merge(Kind.slot(change.getKey()), (long) Pairs.bytesOf(change), Long::sum));
    Set<Integer> omitted = new TreeSet<>();
    while (left > MAX_RECORD_BYTES) {
      Map.Entry<Integer, Long> largest =
          Collections.max(bySlot.entrySet(), Map.Entry.comparingByValue());
      left -= largest.getValue();
      omitted.add(largest.getKey());
      bySlot.remove(largest.getKey());
    }
    return omitted;
  }
}
