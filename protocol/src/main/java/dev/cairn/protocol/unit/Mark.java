package dev.cairn.protocol.unit;

import static java.util.Comparator.comparingLong;

import io.protostuff.Tag;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a unit's copy of a slot has got. It is stored in the same write as the data.
 *
 * @param epoch the tenure that it follows
 * @param cursor the last record of the home's journal that it has, or 0 at the start of the tenure
 * @param wholeAt if the slot was copied in several parts, the record from which on they fit
 *     together
 * @param stale whether the journal cannot bring it level, so that it must be copied afresh
 * @param version it has every write up to this one, and none above
 * @param asOfMillis it has every write up to this time of the home's
 * @param takeovers the forced switches that its data has come through
 */
public record Mark(
    @Tag(1) long epoch,
    @Tag(2) long cursor,
    @Tag(3) long wholeAt,
    @Tag(4) boolean stale,
    @Tag(5) long version,
    @Tag(6) long asOfMillis,
    @Tag(7) List<Takeover> takeovers) {
  /** A forced switch that began the tenure {@code by}, and what its unit had of the slot then. */
  public record Takeover(
      @Tag(1) long by, @Tag(2) long epoch, @Tag(3) long cursor, @Tag(4) long version) {}

  private static final long YIELDED = -2;

  /** That of a slot which has yet to be copied. */
  public static final Mark NONE = new Mark(0, 0, Long.MAX_VALUE, true, 0, 0, List.of());

  /** Whether the slot is as it was at its home at some moment. */
  public boolean isWhole() {
    return wholeAt == 0;
  }

  public boolean follows(long tenure) {
    return epoch == tenure && !stale;
  }

  /** The same data, as it is at a record of some tenure. */
  public Mark at(long newEpoch, long newCursor, long newVersion, long newAsOfMillis) {
    return new Mark(newEpoch, newCursor, 0, false, newVersion, newAsOfMillis, takeovers);
  }

  /** After a page of the journal, unless it was further already. */
  public Mark after(Answer.Changes page) {
    return page.cursor() < cursor
        ? this
        : at(epoch, page.cursor(), Math.max(version, page.version()), page.timeMillis())
            .wholeFrom(wholeAt);
  }

  public Mark wholeFrom(long record) {
    return new Mark(
        epoch, cursor, record <= cursor ? 0 : record, stale, version, asOfMillis, takeovers);
  }

  public Mark outdated() {
    return new Mark(epoch, cursor, wholeAt, true, version, asOfMillis, takeovers);
  }

  /** With a forced switch that goes on from this data. */
  public Mark takenOver(long by) {
    var takeover = isWhole() ? new Takeover(by, epoch, cursor, version) : new Takeover(by, 0, 0, 0);
    return new Mark(
        epoch,
        cursor,
        wholeAt,
        stale,
        version,
        asOfMillis,
        Stream.concat(takeovers.stream(), Stream.of(takeover)).toList());
  }

  /** The first forced switch that only one of the two has come through, where their ways parted. */
  public Optional<Takeover> forkFrom(Mark other) {
    return Stream.concat(takeovers.stream(), other.takeovers.stream())
        .filter(takeover -> !takeovers.contains(takeover) || !other.takeovers.contains(takeover))
        .min(comparingLong(Takeover::version));
  }

  /** Whether it has writes that another's line of tenures lacks. */
  public boolean isAheadOf(Mark other) {
    return forkFrom(other).filter(fork -> version > fork.version).isPresent();
  }

  /** Once the keys that it has beyond its fork from another have been set aside. */
  public Mark yieldedTo(Mark other) {
    return forkFrom(other)
        .map(fork ->
            new Mark(
                0,
                isWhole() && isAheadOf(other) ? YIELDED : 0,
                wholeAt,
                true,
                Math.min(version, fork.version),
                asOfMillis,
                other.takeovers))
        .orElse(this);
  }

  /** Whether any key up to its version that it lacks is one that it has deleted since. */
  public boolean hasYielded() {
    return epoch == 0 && cursor == YIELDED;
  }
}
