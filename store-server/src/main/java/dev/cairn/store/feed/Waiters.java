package dev.cairn.store.feed;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.protocol.data.Read;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Reads that wait for a stored key to change. Thread-safe. */
public final class Waiters {
  private final Map<Key, Set<CompletableFuture<Boolean>>> waiting = new ConcurrentHashMap<>();

  /** What stands for any change of a feed. */
  public static Key signalOf(int feed) {
    return Kind.CHANGE.start(feed, 0);
  }

  /** Completes when the key changes, or after a while. Completing it earlier ends the wait. */
  @SuppressWarnings("CollectionUndefinedEquality") // The sets go by identity.
  public CompletableFuture<Boolean> on(Key key) {
    CompletableFuture<Boolean> woken = new CompletableFuture<>();
    waiting.compute(
        key,
        (_, others) -> {
          Set<CompletableFuture<Boolean>> all =
              others == null ? Collections.newSetFromMap(new IdentityHashMap<>()) : others;
          all.add(woken);
          return all;
        });
    var _ =
        woken
            .completeOnTimeout(false, Read.WAIT_MILLIS, MILLISECONDS)
            .thenRun(() ->
                waiting.computeIfPresent(
                    key, (_, all) -> all.remove(woken) && all.isEmpty() ? null : all));
    return woken;
  }

  /** To be called once the changes can be read. */
  public void wake(Collection<Key> changed, Set<Integer> feeds) {
    if (!waiting.isEmpty()) {
      changed.forEach(this::wake);
      feeds.forEach(feed -> wake(signalOf(feed)));
    }
  }

  /** For when what they wait for may now happen elsewhere. */
  public void wakeAll() {
    waiting.keySet().forEach(this::wake);
  }

  private void wake(Key key) {
    Set<CompletableFuture<Boolean>> all = waiting.remove(key);
    if (all != null) {
      all.forEach(woken -> woken.complete(true));
    }
  }
}
