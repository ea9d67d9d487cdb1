package dev.cairn.chaos.workload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Change;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Scan;
import dev.cairn.client.Ttl;
import dev.cairn.client.Watch;
import dev.cairn.client.Watched;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Writes to a namespace that one watcher follows, which must end up with the same keys. */
final class Mirror implements Generator {
  private static final String NAMESPACE = "mirrored";
  private static final int KEYS = 200;

  private final Map<String, Change<String, String>> latest = new HashMap<>();

  private final Set<String> unseen = ConcurrentHashMap.newKeySet();
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private final Lock turn = new ReentrantLock();
  private final List<String> disorder = new ArrayList<>();
  private @Nullable Watch<String, String> watch;

  @Override
  public void prepare(Cairn client) {
    client.admin().createNamespace(NAMESPACE, NamespaceOptions.none().changes(Duration.ofDays(7)));
    watch = client.namespace(NAMESPACE).watch(Watched.all());
  }

  @Override
  public void step(Caller caller) {
    Namespace<String, String> data = caller.namespace(NAMESPACE);
    String key = "mirror-" + caller.random.nextInt(KEYS);
    int choice = caller.random.nextInt(10);
    if (choice < 2) {
      follow(caller, Duration.ofMillis(20), choice == 0 && caller.random.nextInt(20) == 0);
      return;
    }
    caller.attempt(
        "change",
        key,
        null,
        call -> {
          if (choice == 2) {
            data.delete(key);
          } else {
            unseen.add(
                key
                    + "@"
                    + data.put(
                        key,
                        "x".repeat(caller.random.nextInt(2_000)),
                        choice == 3 ? Ttl.of(Duration.ofMillis(500)) : Ttl.none()));
          }
          call.ok();
        });
  }

  /** Expiries reach the feed with a sweep, so it waits for those. */
  @Override
  public boolean finish(Caller caller) {
    return caller.expect(
        "mirror",
        "the same",
        () -> {
          String difference = "";
          for (int tries = 0; tries < 20 && !difference.equals("the same"); tries++) {
            follow(caller, Duration.ofMillis(500), tries == 0);
            difference = compare(caller.namespace(NAMESPACE));
          }
          stop();
          return difference;
        });
  }

  @Override
  public void stop() {
    Optional.ofNullable(watch).ifPresent(Watch::close);
  }

  private String compare(Namespace<String, String> data) {
    Map<String, Long> actual =
        data.stream(Scan.all())
            .collect(toMap(Map.Entry::getKey, found -> found.getValue().version()));
    Map<String, Long> mirrored =
        latest.values().stream()
            .filter(change -> change.type() == Change.Type.PUT)
            .collect(toMap(Change::key, Change::version));
    unseen.removeAll(seen);
    if (!disorder.isEmpty() || !unseen.isEmpty()) {
      return "repeated or out of order: " + disorder + "; missed: " + unseen;
    }
    return actual.equals(mirrored) ? "the same" : "mirrored " + mirrored + " of " + actual;
  }

  /** Reads what there is. Now and then it starts afresh from its cursor, through another client. */
  private void follow(Caller caller, Duration wait, boolean afresh) {
    if (!turn.tryLock()) {
      return;
    }
    try {
      if (afresh) {
        stop();
        watch =
            caller
                .namespace(NAMESPACE)
                .watch(Watched.<String>all().from(requireNonNull(watch).cursor()));
      }
      for (int left = 1_000;
          left > 0 && requireNonNull(watch).poll(wait).map(this::note).isPresent(); ) {
        left--;
      }
    } catch (CairnException e) {
      if (e.reason() == CairnException.Reason.CURSOR_LOST) {
        disorder.add(String.valueOf(e.getMessage()));
      }
    } finally {
      turn.unlock();
    }
  }

  private boolean note(Change<String, String> change) {
    Change<String, String> before = latest.put(change.key(), change);
    if (before != null && before.version() >= change.version()) {
      disorder.add(change.key() + "@" + change.version());
    }
    return seen.add(change.key() + "@" + change.version());
  }
}
