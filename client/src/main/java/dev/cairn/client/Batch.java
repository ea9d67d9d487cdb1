package dev.cairn.client;

import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Conditions and writes on keys of one slot, which take effect all together or not at all. Keys
 * share a slot if they share a {@code {hash tag}}. Steps run in the order added, each seeing the
 * earlier ones. A batch has up to 4,096 steps and 16 MiB. For one thread.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class Batch<K, V> {
  private final List<Write> steps;
  private final Conduit conduit;
  private final Verbs<K, V> verbs;

  Batch(Conduit conduit, Verbs<K, V> verbs, List<Write> steps) {
    this.conduit = conduit;
    this.verbs = verbs;
    this.steps = steps;
  }

  /**
   * Aborts the batch unless a key is absent, or at a version.
   *
   * @param key the key
   * @param expect the condition
   * @return this batch
   */
  public Batch<K, V> expect(K key, Expect expect) {
    Verbs.Name name = verbs.name(key);
    return step(new Write.Check(name.key(), name.subKey(), expect.version, null));
  }

  /**
   * Aborts the batch unless a key holds a value, byte for byte.
   *
   * @param key the key
   * @param value the value
   * @return this batch
   */
  public Batch<K, V> expectValue(K key, V value) {
    Verbs.Name name = verbs.name(key);
    return step(new Write.Check(name.key(), name.subKey(), Write.ANY, verbs.valueBytes(value)));
  }

  /**
   * Writes a key, and clears its expiry.
   *
   * @param key the key
   * @param value the value
   * @return this batch
   */
  public Batch<K, V> put(K key, V value) {
    return put(key, value, Ttl.none());
  }

  /**
   * Writes a key.
   *
   * @param key the key
   * @param value the value
   * @param ttl how long it lives
   * @return this batch
   */
  public Batch<K, V> put(K key, V value, Ttl ttl) {
    return step(verbs.putCommand(key, value, Write.ANY, ttl));
  }

  /**
   * Deletes a key, if it exists.
   *
   * @param key the key
   * @return this batch
   */
  public Batch<K, V> delete(K key) {
    return step(verbs.deleteCommand(key, Write.ANY));
  }

  /**
   * Changes how long a key lives, if it exists.
   *
   * @param key the key
   * @param ttl its new life
   * @return this batch
   */
  public Batch<K, V> expire(K key, Ttl ttl) {
    Verbs.Name name = verbs.name(key);
    return step(new Write.Expire(name.key(), name.subKey(), ttl.expiry));
  }

  /**
   * Adds to a counter, which is 0 while missing, and aborts the batch if the sum breaks a bound.
   *
   * @param key the key
   * @param delta may be negative
   * @param bounds where the sum must lie
   * @return this batch
   */
  public Batch<K, V> add(K key, long delta, Bounds bounds) {
    return step(new Counter(conduit, verbs.name(key), 0, Ttl.keep()).command(delta, bounds));
  }

  /**
   * Adds steps on the sub-keys of a key.
   *
   * @param key the key
   * @param subSteps is given this batch, with sub-keys in place of keys
   * @return this batch
   */
  public Batch<K, V> subKeys(K key, Consumer<Batch<K, V>> subSteps) {
    if (verbs.parent() != null) {
      throw new IllegalStateException("a sub-key has no sub-keys");
    }
    subSteps.accept(new Batch<>(conduit, verbs.under(key), steps));
    return this;
  }

  /**
   * Runs the batch.
   *
   * @return whether it took effect, and what each step came to
   * @throws IllegalArgumentException if it is empty or too large, or its keys are in several slots
   */
  public BatchOutcome run() {
    return conduit.await(request());
  }

  /** {@return the future outcome of {@link #run}, in the manner of {@link AsyncKeyMap}} */
  public CompletableFuture<BatchOutcome> runAsync() {
    return conduit.submit(request());
  }

  private Request<BatchOutcome> request() {
    return Request.of(
        new Write.Batch(List.copyOf(steps)),
        result -> {
          Result.Batched batched = (Result.Batched) result;
          return new BatchOutcome(
              batched.applied(), batched.results().stream().map(Batch::number).toList());
        });
  }

  private static long number(Result result) {
    if (result instanceof Result.Written written) {
      return written.version();
    } else if (result instanceof Result.Conflict conflict) {
      return conflict.version();
    }
    return result instanceof Result.Counted counted ? counted.value() : 0;
  }

  private Batch<K, V> step(Write write) {
    steps.add(write);
    return this;
  }
}
