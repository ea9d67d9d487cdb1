package dev.cairn.client;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.key.Limits;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How long a written key lives, by the cluster's time and to the millisecond, rounded up. */
public final class Ttl {
  private static final Ttl NONE = new Ttl(null);
  private static final Ttl KEEP = new Ttl(new Expiry.Keep());

  final @Nullable Expiry expiry;

  private Ttl(@Nullable Expiry expiry) {
    this.expiry = expiry;
  }

  /** {@return no expiry: the key stays until it is deleted} */
  public static Ttl none() {
    return NONE;
  }

  /** {@return whatever expiry the key had before the write} */
  public static Ttl keep() {
    return KEEP;
  }

  /**
   * A life counted from the write.
   *
   * @param duration positive
   * @return the time to live
   */
  public static Ttl of(Duration duration) {
    return new Ttl(new Expiry.After(roundUp(duration.getSeconds(), duration.getNano())));
  }

  /**
   * A life up to a moment. If that has passed, the key is gone at once.
   *
   * @param moment between the years 1970 and 9999
   * @return the time to live
   */
  public static Ttl until(Instant moment) {
    return new Ttl(new Expiry.At(roundUp(moment.getEpochSecond(), moment.getNano())));
  }

  /** Seconds are clamped to just outside the allowed range, which is then refused by name. */
  private static long roundUp(long seconds, int nanos) {
    return Math.max(-1, Math.min(seconds, Limits.MAX_TIME_MILLIS)) * 1000
        + (nanos + 999_999) / 1_000_000;
  }
}
