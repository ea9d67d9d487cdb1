package dev.cairn.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.function.Function.identity;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

/**
 * One attempt to hold a lock. The lock is a key with a time to live, whose value names its holder,
 * and whose version when it was taken is the fencing token.
 */
final class LockKey {
  private static final Duration MIN_TTL = Duration.ofMillis(100);
  private static final Duration MAX_TTL = Duration.ofDays(1);

  private final byte[] holder = UUID.randomUUID().toString().getBytes(UTF_8);
  private final Conduit conduit;
  private final byte[] key;
  private final Duration ttl;

  LockKey(Conduit conduit, byte[] key, Duration ttl) {
    if (ttl.compareTo(MIN_TTL) < 0 || ttl.compareTo(MAX_TTL) > 0) {
      throw new IllegalArgumentException("a lock's time to live lies between 100 ms and a day");
    }
    this.conduit = conduit;
    this.key = key;
    this.ttl = ttl;
  }

  /** A tenth is left for clocks that run at different rates. */
  long usableNanos() {
    return ttl.toNanos() / 10 * 9;
  }

  Optional<Lease> acquire(long waitNanos) {
    long startNanos = System.nanoTime();
    do {
      long askedNanos = System.nanoTime();
      if (take() instanceof Result.Written written) {
        Lease lease = new Lease(this, written.version(), askedNanos);
        lease.start();
        if (lease.isHeld()) {
          return Optional.of(lease);
        }
        lease.close();
        if (waitNanos <= System.nanoTime() - startNanos) {
          throw new CairnException(
              CairnException.Reason.UNAVAILABLE, "the lock was granted too late to be of use");
        }
      }
    } while (awaitFree(() -> waitNanos - (System.nanoTime() - startNanos)));
    return Optional.empty();
  }

  boolean renew() {
    return ifHolder(new Write.Expire(key, null, Ttl.of(ttl).expiry));
  }

  /** Even on a thread that is interrupted, as a cancelled task must not keep its lock. */
  void release() {
    boolean interrupted = Thread.interrupted();
    try {
      ifHolder(new Write.Delete(key, null, Write.ANY));
    } catch (CairnException | IllegalStateException leftToExpire) {
      // Nothing renews it any more.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void later(long nanos, Runnable task) {
    CompletableFuture.delayedExecutor(nanos, NANOSECONDS, conduit.invoker().background())
        .execute(task);
  }

  private Result take() {
    try {
      return conduit.await(
          Request.of(
              new Write.Put(key, null, holder, Write.ABSENT, Ttl.of(ttl).expiry), identity()));
    } catch (CairnException e) {
      if (e.reason() == CairnException.Reason.OUTCOME_UNKNOWN) {
        later(0, this::release);
      }
      throw e;
    }
  }

  private boolean ifHolder(Write write) {
    var guarded = new Write.Batch(List.of(new Write.Check(key, null, Write.ANY, holder), write));
    return conduit.await(Request.of(guarded, Result.Batched.class::cast)).applied();
  }

  /**
   * The leader answers as soon as the key changes or expires. Says false if time runs out first.
   */
  private boolean awaitFree(LongSupplier leftNanos) {
    Conduit aside = conduit.aside();
    try {
      while (leftNanos.getAsLong() > 0) {
        if (aside
            .submit(
                Request.of(
                    new Read.Await(key, null), result -> ((Result.Counted) result).applied()))
            .get(leftNanos.getAsLong(), NANOSECONDS)) {
          return true;
        }
      }
      return false;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      throw Invoker.interrupted(false);
    } catch (ExecutionException e) {
      throw (CairnException) requireNonNull(e.getCause());
    } finally {
      aside.abandon();
    }
  }
}
