package dev.cairn.protocol.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.thread.Threads;
import dev.cairn.protocol.wire.Sha256;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BooleanSupplier;

/**
 * Checks passwords. The slow hash runs on one thread behind a short queue, so that guessing cannot
 * starve the node. A password that has passed once passes at once, but for a few guesses a second.
 * Thread-safe.
 */
final class Logins {
  private static final int MAX_WAITING = 16;
  private static final int MAX_MISSES_A_SECOND = 5;

  /** A quick digest of the text that a stored password was found to be. */
  private static final class Verified {
    private final byte[] digest;
    private long secondNanos = System.nanoTime();
    private int misses;

    Verified(byte[] digest) {
      this.digest = digest;
    }

    /**
     * After too many misses it does not even tell of a hit, or guessing would be as quick as this.
     */
    synchronized boolean isOf(byte[] guess) {
      if (System.nanoTime() - secondNanos > SECONDS.toNanos(1)) {
        secondNanos = System.nanoTime();
        misses = 0;
      } else if (misses >= MAX_MISSES_A_SECOND) {
        throw busy();
      }
      boolean hit = MessageDigest.isEqual(digest, guess);
      misses += hit ? 0 : 1;
      return hit;
    }
  }

  private final Executor hashing =
      new ThreadPoolExecutor(
          0, 1, 10, SECONDS, new ArrayBlockingQueue<>(MAX_WAITING), Threads.named("logins"));
  private final Map<Password, Verified> verified = new ConcurrentHashMap<>();

  CompletableFuture<Boolean> check(Password stored, String text) {
    byte[] digest = Sha256.create().digest((stored.salt() + text).getBytes(UTF_8));
    BooleanSupplier known =
        () ->
            Optional.ofNullable(verified.get(stored)).filter(seen -> seen.isOf(digest)).isPresent();
    boolean first =
        !verified.containsKey(stored); // Then one ahead of it in the queue may settle it.
    try {
      return known.getAsBoolean()
          ? completedFuture(true)
          : CompletableFuture.supplyAsync(
              () ->
                  (first && known.getAsBoolean())
                      || (stored.matches(text) && remember(stored, digest)),
              hashing);
    } catch (RejectedExecutionException | CallException e) {
      return failedFuture(busy());
    }
  }

  private boolean remember(Password stored, byte[] digest) {
    if (verified.size() > 2 * Users.MAX_USERS) {
      verified.clear();
    }
    verified.put(stored, new Verified(digest));
    return true;
  }

  private static CallException busy() {
    return new CallException(Fault.BUSY, "too many passwords are being tried");
  }
}
