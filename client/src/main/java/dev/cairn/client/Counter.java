package dev.cairn.client;

import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import java.util.concurrent.CompletableFuture;

/**
 * A key that holds a signed 64-bit number as decimal text. Immutable and thread-safe. Adding to a
 * key that holds anything else fails with {@link CairnException.Reason#INVALID}.
 */
public final class Counter {
  private final Invoker invoker;
  private final int namespace;
  private final byte[] key;
  private final long initial;
  private final Ttl ttl;

  Counter(Invoker invoker, int namespace, byte[] key, long initial, Ttl ttl) {
    this.invoker = invoker;
    this.namespace = namespace;
    this.key = key;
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
    return new Counter(invoker, namespace, key, initial, ttl);
  }

  /**
   * The same counter with a time to live.
   *
   * @param ttl set by every add that is applied; {@link Ttl#keep} by default
   * @return a view of the same key
   */
  public Counter expiring(Ttl ttl) {
    return new Counter(invoker, namespace, key, initial, ttl);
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
    return invoker.await(request(delta, bounds));
  }

  /**
   * As {@link #add(long, Bounds)}, in the manner of {@link AsyncNamespace}.
   *
   * @param delta may be negative
   * @param bounds where the sum must lie
   * @return the future result
   */
  public CompletableFuture<Count> addAsync(long delta, Bounds bounds) {
    return invoker.submit(request(delta, bounds));
  }

  private Request<Count> request(long delta, Bounds bounds) {
    return Request.of(
        new Write.Add(namespace, key, delta, initial, bounds.min(), bounds.max(), ttl.expiry),
        result -> {
          if (result instanceof Result.Counted counted) {
            return new Count(counted.applied(), counted.value());
          }
          throw new CairnException(
              CairnException.Reason.INVALID, "the key's value is not a 64-bit decimal number");
        });
  }
}
