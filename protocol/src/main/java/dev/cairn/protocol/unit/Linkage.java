package dev.cairn.protocol.unit;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.key.SlotRange;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One unit's record of a link. No unit is in charge of it: the records are merged, in any order,
 * and so come to agree.
 *
 * @param id random, and the same in every unit
 * @param self this unit's number
 * @param units by number, with those that have left
 * @param homes by the first slot of each run
 * @param journal what this unit stores its changes under, for the others to fetch
 * @param stranded the first of the numbers under which it stores what is stranded
 */
public record Linkage(
    @Tag(1) long id,
    @Tag(2) int self,
    @Tag(3) Map<Integer, Unit> units,
    @Tag(4) Map<Integer, Home> homes,
    @Tag(5) int journal,
    @Tag(6) int stranded) {
  public static final int MAX_UNITS = 4;

  /** Each costs a shard's leader a thread or two. */
  public static final int MAX_NAMESPACES = 32;

  /** So many forced switches of a slot have what they strand kept apart. */
  public static final int SHELVES = 8;

  public Linkage {
    if (!units.containsKey(self)
        || !homes.containsKey(0)
        || !units.keySet().stream().allMatch(number -> 0 <= number && number < MAX_UNITS)
        || !homes.keySet().stream().allMatch(SlotRange.ALL::contains)
        || !homes.values().stream()
            .allMatch(
                home -> units.containsKey(home.unit()) && units.containsKey(home.previous()))) {
      throw new IllegalArgumentException("the link's units and homes do not fit together");
    }
  }

  /** A link of one unit, which is home to every slot. */
  public static Linkage founded(long id, Unit founder) {
    return new Linkage(id, 0, Map.of(0, founder), Map.of(0, Home.FIRST), 0, 0);
  }

  public int shelf(int index, boolean ofDeletes) {
    return stranded + 2 * (index % SHELVES) + (ofDeletes ? 1 : 0);
  }

  public int lastShelf() {
    return shelf(SHELVES - 1, true);
  }

  public Runs<Home> homeRuns() {
    return new Runs<>(homes);
  }

  public Unit unit(int number) {
    return requireNonNull(units.get(number));
  }

  /** The numbers of the units that have not left. */
  public List<Integer> members() {
    return units.keySet().stream().filter(number -> !unit(number).left()).sorted().toList();
  }

  public List<Integer> others() {
    return members().stream().filter(number -> number != self).toList();
  }

  public Optional<Integer> numberOf(String clusterId) {
    return members().stream()
        .filter(number -> unit(number).clusterId().equals(clusterId))
        .findAny();
  }

  public List<SlotRange> homeSlots(int number) {
    return homeRuns().where(SlotRange.ALL, home -> home.unit() == number);
  }

  /** Words for a caller whom this unit has refused a slot. */
  public String whereIs(int slot) {
    int home = homeRuns().at(slot).unit();
    return home == self
        ? "slot " + slot + " is still being switched to it"
        : "slot " + slot + " is at home in " + unit(home).where();
  }

  public Linkage with(int number, Unit unit) {
    Map<Integer, Unit> changed = new TreeMap<>(units);
    changed.merge(number, unit, Unit::orLater);
    return new Linkage(id, self, changed, homes, journal, stranded);
  }

  public Linkage seenBy(int number) {
    return new Linkage(id, number, units, homes, journal, stranded);
  }

  public Linkage storedUnder(int newJournal, int newStranded) {
    return new Linkage(id, self, units, homes, newJournal, newStranded);
  }

  /** With whatever is later in another record of the same link. */
  public Linkage merge(@Nullable Linkage told) {
    if (told == null || told.id != id) {
      return this;
    }
    Linkage merged = this;
    for (int number : told.units.keySet()) {
      merged = merged.with(number, told.unit(number));
    }
    return merged.with(
        homeRuns()
            .combine(
                SlotRange.ALL,
                told.homeRuns(),
                (ours, theirs) -> theirs.epoch() > ours.epoch() ? theirs : ours));
  }

  /** Gives another unit those of some slots that are at home here, in one tenure. */
  public Linkage handOver(SlotRange slots, long epoch, int to) {
    return with(
        homeRuns()
            .update(
                slots,
                home ->
                    home.unit() == self && home.epoch() == epoch && others().contains(to)
                        ? home.handedTo(to)
                        : home));
  }

  /** Makes this unit the home of some slots, whatever their present one knows. */
  public Linkage takeOver(SlotRange slots) {
    return with(homeRuns().update(slots, home -> home.takenBy(self)));
  }

  private Linkage with(Runs<Home> changed) {
    return new Linkage(id, self, units, changed.within(SlotRange.ALL), journal, stranded);
  }
}
