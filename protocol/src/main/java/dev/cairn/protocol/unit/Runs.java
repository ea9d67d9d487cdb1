package dev.cairn.protocol.unit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.key.Slots;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A value for each slot, kept for each run of slots that share one. Not thread-safe. */
public final class Runs<T> {
  /** Neighbouring slots with one value. */
  public record Run<T>(SlotRange slots, T value) {}

  private final NavigableMap<Integer, T> byFirstSlot;

  /** A copy of what {@link #within} gave. It knows nothing of the slots before the first. */
  public Runs(Map<Integer, T> byFirstSlot) {
    this.byFirstSlot = new TreeMap<>(byFirstSlot);
  }

  public static <T> Runs<T> all(T value) {
    return new Runs<>(Map.of(0, value));
  }

  public T at(int slot) {
    return requireNonNull(byFirstSlot.floorEntry(slot)).getValue();
  }

  /** The runs of some slots, cut to fit. */
  public List<Run<T>> in(SlotRange slots) {
    List<Run<T>> runs = new ArrayList<>();
    for (int first = slots.first(); first <= slots.last(); ) {
      int next =
          Math.min(slots.last() + 1, requireNonNullElse(byFirstSlot.higherKey(first), Slots.COUNT));
      runs.add(new Run<>(new SlotRange(first, next - 1), at(first)));
      first = next;
    }
    return runs;
  }

  /** The runs of those of some slots whose values pass a test, joined where they touch. */
  public List<SlotRange> where(SlotRange slots, Predicate<T> test) {
    return map(test::test).in(slots).stream().filter(Run::value).map(Run::slots).toList();
  }

  /** The first of some slots, for as long as their values are alike in one respect. */
  public SlotRange leading(SlotRange slots, Function<T, ?> respect) {
    return map(respect).in(slots).get(0).slots;
  }

  public <U> Runs<U> map(Function<T, U> change) {
    Runs<U> mapped = new Runs<>(Map.of());
    byFirstSlot.forEach(
        (first, value) -> mapped.set(new SlotRange(first, Slots.COUNT - 1), change.apply(value)));
    return mapped;
  }

  public Runs<T> set(SlotRange slots, T value) {
    Map.Entry<Integer, T> before = byFirstSlot.lowerEntry(slots.first());
    Map.Entry<Integer, T> beyond = byFirstSlot.floorEntry(slots.last() + 1);
    byFirstSlot.subMap(slots.first(), true, slots.last() + 1, true).clear();
    if (before == null || !before.getValue().equals(value)) {
      byFirstSlot.put(slots.first(), value);
    }
    if (beyond != null && slots.last() < Slots.COUNT - 1 && !beyond.getValue().equals(value)) {
      byFirstSlot.put(slots.last() + 1, beyond.getValue());
    }
    return this;
  }

  public Runs<T> update(SlotRange slots, UnaryOperator<T> change) {
    in(slots).forEach(run -> set(run.slots, change.apply(run.value)));
    return this;
  }

  /** Changes some slots by what other runs have for them. */
  public <U> Runs<T> combine(SlotRange slots, Runs<U> other, BiFunction<T, U, T> change) {
    other.in(slots).forEach(run -> update(run.slots, value -> change.apply(value, run.value)));
    return this;
  }

  /** The values of some slots by the first slot of each run, as messages carry them. */
  public Map<Integer, T> within(SlotRange slots) {
    Map<Integer, T> values = new LinkedHashMap<>();
    in(slots).forEach(run -> values.put(run.slots.first(), run.value));
    return values;
  }
}
