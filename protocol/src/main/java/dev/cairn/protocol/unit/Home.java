package dev.cairn.protocol.unit;

import io.protostuff.Tag;

/**
 * The unit that takes a slot's writes. Its time as that is a <i>tenure</i>.
 *
 * @param epoch names the tenure, and is higher for a later one
 * @param previous the unit that handed the slot over
 * @param previousEpoch that unit's tenure, or 0 if nothing was handed over
 */
public record Home(
    @Tag(1) int unit, @Tag(2) long epoch, @Tag(3) int previous, @Tag(4) long previousEpoch) {
  /** That of every slot of a new link. */
  public static final Home FIRST = new Home(0, Linkage.MAX_UNITS, 0, 0);

  /** More switches than a unit that is cut off can have made unseen. */
  private static final long FORCE_LEAP = 1_000;

  /** Whether its unit must first have all that the previous one wrote. */
  public boolean isHandedOver() {
    return previousEpoch != 0;
  }

  /**
   * The tenure that a unit must follow with a slot at this mark: first the rest of the one before,
   * if it can.
   */
  public Home followedBy(int follower, Mark mark) {
    return isHandedOver() && (unit == follower || mark.follows(previousEpoch))
        ? new Home(previous, previousEpoch, 0, 0)
        : this;
  }

  Home handedTo(int next) {
    return new Home(next, later(1, unit), unit, epoch);
  }

  Home takenBy(int next) {
    return new Home(next, later(FORCE_LEAP, next), 0, 0);
  }

  /** No two units give out the same epoch. */
  private long later(long steps, int issuer) {
    return (epoch / Linkage.MAX_UNITS + steps) * Linkage.MAX_UNITS + issuer;
  }
}
