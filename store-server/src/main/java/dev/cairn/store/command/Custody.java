package dev.cairn.store.command;

import dev.cairn.protocol.key.SlotRange;
import dev.cairn.protocol.unit.Ask;
import dev.cairn.protocol.unit.Mark;
import dev.cairn.protocol.unit.Runs;
import io.protostuff.Tag;
import java.util.List;
import java.util.Map;

/**
 * What a shard knows of one linked namespace. Its maps go by the first slot of each run.
 *
 * @param tenures the last that this unit has had of each slot
 * @param open the slots whose writes it takes, as the tenures say
 */
public record Custody(
    @Tag(1) Map<Integer, Mark> marks,
    @Tag(2) Map<Integer, Tenure> tenures,
    @Tag(3) List<SlotRange> open,
    @Tag(4) Journal journal) {
  /**
   * One that began after the record {@code start} of the journal, and has the end {@link
   * Ask.End#NONE} while it is open.
   */
  public record Tenure(@Tag(1) long epoch, @Tag(2) long start, @Tag(3) Ask.End end) {
    boolean open() {
      return end.equals(Ask.End.NONE);
    }
  }

  static final Custody NEW =
      new Custody(
          Map.of(0, Mark.NONE),
          Map.of(0, new Tenure(0, 0, new Ask.End(0, 0))),
          List.of(),
          Journal.EMPTY);

  public Runs<Mark> markRuns() {
    return new Runs<>(marks);
  }

  public Runs<Tenure> tenureRuns() {
    return new Runs<>(tenures);
  }

  public boolean isOpen(int slot) {
    return SlotRange.holding(open, slot) != null;
  }

  Custody with(Journal changed) {
    return new Custody(marks, tenures, open, changed);
  }

  Custody with(Runs<Mark> newMarks, Runs<Tenure> newTenures) {
    return new Custody(
        newMarks.within(SlotRange.ALL),
        newTenures.within(SlotRange.ALL),
        newTenures.where(SlotRange.ALL, Tenure::open),
        journal);
  }
}
