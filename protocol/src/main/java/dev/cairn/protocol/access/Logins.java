package dev.cairn.protocol.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cairn.protocol.net.CallException;
import dev.cairn.protocol.net.Fault;
import dev.cairn.protocol.wire.Sha256;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BooleanSupplier;

/**
 * Checks passwords. The slow hash runs on one thread behind a short queue, so that guessing can
 * neither go fast nor starve the node. A password that has passed once passes at once. Thread-safe.
 */
final class Logins {
  private static final int MAX_WAITING = 16;

  private final Executor hashing =
      new ThreadPoolExecutor(
          0,
          1,
          10,
          SECONDS,
          new ArrayBlockingQueue<>(MAX_WAITING),
          new DefaultThreadFactory("logins", true));

  /** A quick digest of the text that each stored password was found to be. */
  private final Map<Password, byte[]> verified = new ConcurrentHashMap<>();

  CompletableFuture<Boolean> check(Password stored, String text) {
    byte[] digest = Sha256.create().digest((stored.salt() + text).getBytes(UTF_8));
    BooleanSupplier known = () -> MessageDigest.isEqual(digest, verified.get(stored));
    try {
      return known.getAsBoolean()
          ? completedFuture(true)
          : CompletableFuture.supplyAsync(
              () -> known.getAsBoolean() || (stored.matches(text) && remember(stored, digest)),
              hashing);
    } catch (RejectedExecutionException e) {
      return failedFuture(new CallException(Fault.BUSY, "too many passwords wait to be checked"));
    }
  }

  private boolean remember(Password stored, byte[] digest) {
    if (verified.size() > 2 * Users.MAX_USERS) {
      verified.clear();
    }
    verified.put(stored, digest);
    return true;
  }
}
