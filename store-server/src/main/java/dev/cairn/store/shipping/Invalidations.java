package dev.cairn.store.shipping;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Linkage;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * How far a shard's linked caches have followed the invalidations of each other unit. Like the
 * caches, it is in memory alone. Thread-safe.
 */
public final class Invalidations {
  /** No journal has this cursor, so the first answer says that some may have been missed. */
  private static final Mark UNHEARD = Mark.NONE.at(0, -1, 0, 0);

  private record Source(int journal, int unit) {}

  private final Map<Source, Runs<Mark>> heard = new HashMap<>();

  public synchronized Runs<Mark> marks(Linkage link, int unit) {
    return new Runs<>(of(link, unit).within(SlotRange.ALL));
  }

  public synchronized void advance(
      Linkage link, int unit, SlotRange slots, UnaryOperator<Mark> change) {
    of(link, unit).update(slots, change);
  }

  private Runs<Mark> of(Linkage link, int unit) {
    return heard.computeIfAbsent(new Source(link.journal(), unit), _ -> Runs.all(UNHEARD));
  }
}
