package dev.cairn.store.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.store.engine.Cursor;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.engine.Ordered;
import dev.cairn.store.engine.Span;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks for what is of no more use in one shard, a bounded stretch at a time, round and round. */
public final class Garbage {
  /** The most keys of each kind that one search looks at. */
  private static final int MAX_STEPS = 1_024;

  private final Map<Kind, Key> resumeAt = new EnumMap<>(Kind.class);
  private @Nullable Key nextRetry;

  /** Whether more than old retry records can be found, so that it must see the latest writes. */
  public static boolean mayFindData(ShardState state) {
    return state.accounts().values().stream().anyMatch(account -> account.looseEnds() > 0)
        || state.tenants().byId().values().stream().anyMatch(tenant -> tenant.feed() != 0);
  }

  /** Whether a sweep found so much that it is worth going on at once. */
  public static boolean isPlenty(Step.Sweep sweep) {
    return sweep.keys().size() >= MAX_STEPS / 16;
  }

  /** What can go by {@code nowMillis} in the next stretch. */
  public Step.Sweep search(ShardState state, Ordered stored, long nowMillis) {
    List<Key> found = new ArrayList<>();
    if (mayFindData(state)) {
      Map<Integer, Long> keptFrom = new HashMap<>();
      state
          .tenants()
          .byId()
          .values()
          .forEach(tenant ->
              keptFrom.put(
                  tenant.feed(),
                  ShardState.firstVersionAt(
                      Math.max(0, nowMillis - tenant.get(NamespaceSetting.CHANGES)))));
      found.addAll(
          walk(
              Kind.EXPIRY,
              state,
              stored,
              mayChange(state).and(key -> Layout.number(key) <= nowMillis)));
      found.addAll(
          walk(
              Kind.CHANGE,
              state,
              stored,
              key -> Layout.number(key) < keptFrom.getOrDefault(Kind.generation(key), 0L)));
      found.addAll(orphans(state, stored));
    }
    Span retries = Layout.retries(state.info().id());
    found.addAll(stored.read(retries, cursor -> clients(cursor, retries, nowMillis)));
    return new Step.Sweep(nowMillis, found.stream().map(Key::bytes).toList());
  }

  /** Elements of collections that have ended, and the marker of each that they are the last of. */
  public List<Key> orphans(ShardState state, Ordered stored) {
    List<Key> found = new ArrayList<>();
    for (Key marker : walk(Kind.GARBAGE, state, stored, mayChange(state))) {
      Span elements =
          Layout.elements(
              Kind.generation(marker), Kind.slot(marker), Layout.number(marker), SubRange.ALL);
      if (!stored.read(elements, cursor -> addElements(found, cursor, elements))) {
        resumeAt.put(Kind.GARBAGE, marker);
        break;
      }
      found.add(marker);
    }
    return found;
  }

  /** What is being restored is left as it is. */
  private static Predicate<Key> mayChange(ShardState state) {
    Set<Integer> incoming =
        state.tenants().byId().values().stream().map(NamespaceInfo::incoming).collect(toSet());
    return key -> !incoming.contains(Kind.generation(key)) && state.mayChange(key);
  }

  /** Says whether it got to their end. */
  private static boolean addElements(List<Key> found, Cursor cursor, Span elements) {
    int bytes = 0;
    for (Key at = cursor.seek(elements.from()); at != null; at = cursor.next()) {
      if (found.size() >= MAX_STEPS || bytes >= Limits.FULL_BATCH_BYTES) {
        return false;
      }
      long expiresAtMillis = Item.expiryOfElement(cursor.value());
      found.add(expiresAtMillis == 0 ? at : Layout.expiry(at, expiresAtMillis));
      bytes += at.bytes().length;
    }
    return true;
  }

  /** In each slot, the keys that are due come first. */
  private List<Key> walk(Kind kind, ShardState state, Ordered stored, Predicate<Key> due) {
    SlotRange slots = state.info().slots();
    return stored.read(
        kind.all(),
        cursor -> {
          List<Key> found = new ArrayList<>();
          int bytes = 0;
          Key at = cursor.seek(resumeAt.getOrDefault(kind, kind.all().from()));
          for (int steps = 0;
              at != null && steps < MAX_STEPS && bytes < Limits.FULL_BATCH_BYTES;
              steps++) {
            int slot = Kind.slot(at);
            if (slots.contains(slot) && Layout.number(at) == 0) {
              at = cursor.next(); // A feed's note of what it has dropped.
            } else if (slots.contains(slot) && due.test(at)) {
              found.add(at);
              bytes += at.bytes().length;
              at = cursor.next();
            } else {
              at =
                  cursor.seek(
                      kind.start(
                          Kind.generation(at),
                          slot > slots.last() ? Slots.COUNT : Math.max(slot + 1, slots.first())));
            }
          }
          Key stop = at;
          resumeAt.compute(kind, (_, _) -> stop);
          return found;
        });
  }

  private List<Key> clients(Cursor cursor, Span retries, long nowMillis) {
    List<Key> due = new ArrayList<>();
    Key at = cursor.seek(requireNonNullElse(nextRetry, retries.from()));
    for (int steps = 0; at != null && steps < MAX_STEPS; steps++, at = cursor.next()) {
      if (Retries.keepUntilMillis(cursor.value()) <= nowMillis) {
        due.add(at);
      }
    }
    nextRetry = at;
    return due;
  }
}
