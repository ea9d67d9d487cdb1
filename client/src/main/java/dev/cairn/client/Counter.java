package dev.cairn.client;

import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import java.util.concurrent.CompletableFuture;

/**
 * A key or sub-key that holds a signed 64-bit number as decimal text. Immutable and thread-safe.
 * Adding to a key that holds anything else fails with {@link CairnException.Reason#INVALID}.
 */
public final class Counter {
  private final Conduit conduit;
  private final Verbs.Name name;
  private final long initial;
  private final Ttl ttl;

  Counter(Conduit conduit, Verbs.Name name, long initial, Ttl ttl) {
    this.conduit = conduit;
    this.name = name;
    this.initial = initial;
    this.ttl = ttl;
  }

  /**
   * The same counter with another starting point.
   *
   * @param initial the value to add to while the key is missing; 0 by default
   * @return a view of the same key
   */
  public Counter startingAt(long initial) {
    return new Counter(conduit, name, initial, ttl);
  }

  /**
   * The same counter with a time to live.
   *
   * @param ttl set by every add that is applied; {@link Ttl#keep} by default
   * @return a view of the same key
   */
  public Counter expiring(Ttl ttl) {
    return new Counter(conduit, name, initial, ttl);
  }

  /**
   * Adds atomically, unless the sum would overflow.
   *
   * @param delta may be negative
   * @return the new value, or the old one if refused
   */
  public Count add(long delta) {
    return add(delta, Bounds.none());
  }

  /**
   * Adds atomically, unless the sum would lie outside the bounds.
   *
   * @param delta may be negative
   * @param bounds where the sum must lie
   * @return the new value, or the old one if refused
   */
  public Count add(long delta, Bounds bounds) {
    return conduit.await(request(delta, bounds));
  }

  /**
   * As {@link #add(long, Bounds)}, in the manner of {@link AsyncKeyMap}.
   *
   * @param delta may be negative
   * @param bounds where the sum must lie
   * @return the future result
   */
  public CompletableFuture<Count> addAsync(long delta, Bounds bounds) {
    return conduit.submit(request(delta, bounds));
  }

  Write command(long delta, Bounds bounds) {
    return new Write.Add(
        name.key(), name.subKey(), delta, initial, bounds.min(), bounds.max(), ttl.expiry);
  }

  private Request<Count> request(long delta, Bounds bounds) {
    return Request.of(
        command(delta, bounds),
        result -> new Count(((Result.Counted) result).applied(), Verbs.number(result)));
  }
}
