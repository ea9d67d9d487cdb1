package dev.cairn.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A lock that is held. It is renewed in the background until it is closed. Thread-safe.
 *
 * <p>No lock can stop a holder that is paused from acting after it has lost it. So pass {@link
 * #fencingToken} to whatever the lock guards, and have that refuse a token lower than one it has
 * seen.
 */
public final class Lease implements AutoCloseable {
  private final CompletableFuture<Void> lost = new CompletableFuture<>();
  private final AtomicBoolean ended = new AtomicBoolean();
  private final LockKey lock;
  private final long fencingToken;
  private volatile long validUntilNanos;

  Lease(LockKey lock, long fencingToken, long askedNanos) {
    this.lock = lock;
    this.fencingToken = fencingToken;
    this.validUntilNanos = askedNanos + lock.usableNanos();
  }

  /** {@return a number above that of every earlier holder of this lock} */
  public long fencingToken() {
    return fencingToken;
  }

  /** {@return whether nobody else can hold the lock yet} Once false, it stays so. */
  public boolean isHeld() {
    if (System.nanoTime() - validUntilNanos >= 0) {
      lose();
    }
    return !ended.get();
  }

  /**
   * {@return a future that completes if the lock is lost before it is closed} That is when it could
   * not be renewed in time, or when somebody has deleted or overwritten its key.
   */
  public CompletableFuture<Void> lost() {
    return lost.copy();
  }

  /**
   * Releases the lock, unless it has passed to another. If that fails, it ends by its time to live.
   */
  @Override
  public void close() {
    ended.set(true);
    lock.release();
  }

  void start() {
    lock.later(lock.usableNanos() / 3, this::renew);
    watch();
  }

  private void renew() {
    long askedNanos = System.nanoTime();
    long pauseNanos = lock.usableNanos() / 3;
    try {
      if (isHeld() && lock.renew()) {
        validUntilNanos = askedNanos + lock.usableNanos();
      } else {
        lose();
      }
    } catch (CairnException | IllegalStateException notNow) {
      pauseNanos /= 4;
    }
    if (!ended.get()) {
      lock.later(askedNanos + pauseNanos - System.nanoTime(), this::renew);
    }
  }

  /** Apart from the renewals, as one of those may hang for longer than the lock lasts. */
  private void watch() {
    if (isHeld()) {
      lock.later(validUntilNanos - System.nanoTime(), this::watch);
    }
  }

  private void lose() {
    if (ended.compareAndSet(false, true)) {
      lock.later(0, () -> lost.complete(null));
    }
  }
}
