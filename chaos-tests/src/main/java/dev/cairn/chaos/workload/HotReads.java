package dev.cairn.chaos.workload;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cairn.cli.terminal.Text;
import dev.cairn.client.Cairn;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.cluster.ClusterSetting;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/**
 * A few keys at a time, read so often that hot zones, query caches and local caches answer, while
 * they are written, deleted and expire.
 */
final class HotReads implements Generator {
  private static final long STALE_MILLIS = 300;
  private static final long KEY_MILLIS = 4_000;
  private static final long HOLD_MILLIS = 2_000;
  private static final int OPERATIONS_PER_STEP = 4;
  private static final int HEATING_READS = 2;

  /** So that a proxy finds a value worth keeping. */
  private static final String PADDING = " ".repeat(1_200);

  /** The namespaces. */
  private enum Place {
    HOT(0, false),
    HOT_LOCAL(0, true),
    HOT_STALE(STALE_MILLIS, false),
    HOT_STALE_LOCAL(STALE_MILLIS, true);

    final long staleMillis;
    final boolean localCache;

    Place(long staleMillis, boolean localCache) {
      this.staleMillis = staleMillis;
      this.localCache = localCache;
    }

    String key(long era) {
      return Text.word(this) + "-" + era;
    }
  }

  private final long startNanos = System.nanoTime();
  private final AtomicLong values = new AtomicLong();
  private final Set<String> held = ConcurrentHashMap.newKeySet();
  private final Proxies proxies;
  private volatile boolean spreadAsFarAsCanBe;

  HotReads(Proxies proxies) {
    this.proxies = proxies;
  }

  @Override
  public void prepare(Cairn client) {
    client.admin().placement().set(ClusterSetting.HOT_READS, ClusterSetting.HOT_READS.min());
    spreadAsFarAsCanBe = client.admin().status().nodes().size() == 1;
    for (Place place : Place.values()) {
      client
          .admin()
          .createNamespace(
              Text.word(place),
              NamespaceOptions.none()
                  .maxStaleness(Duration.ofMillis(place.staleMillis))
                  .localCache(place.localCache));
    }
  }

  @Override
  public void step(Caller caller) {
    for (int i = 0; i < OPERATIONS_PER_STEP; i++) {
      long era = NANOSECONDS.toMillis(System.nanoTime() - startNanos) / KEY_MILLIS;
      Place heated = Place.values()[(int) (era % Place.values().length)];
      heat(caller, heated, era);
      Place place = Place.values()[caller.random.nextInt(Place.values().length)];
      String key = place.key(era);
      if (place.staleMillis == 0 && caller.random.nextInt(3) == 0) {
        holdOrPeek(caller, place, key + "-ttl");
      } else if (caller.random.nextInt(place == heated ? 5 : 20) == 0) {
        write(caller, place, key);
      } else if (place.staleMillis == 0) {
        read(caller, place, "read", key, null);
      } else {
        read(caller, place, "glimpse", key, Long.toString(place.staleMillis));
      }
    }
    if (!spreadAsFarAsCanBe && caller.random.nextInt(4) == 0) {
      if (caller.client.admin().hotKeys().keys().stream().anyMatch(key -> !key.zone().isEmpty())) {
        spreadAsFarAsCanBe = true;
      }
    }
  }

  /**
   * Its keys live for seconds, and were read all the time. What is left is to see that it tried
   * anything.
   */
  @Override
  public boolean finish(Caller caller) {
    return spreadAsFarAsCanBe;
  }

  @Override
  public void stop() {
    proxies.closeAll();
  }

  /**
   * Callers wait for each answer, so on a busy machine they alone would make no key hot. These
   * reads are neither awaited nor recorded.
   */
  private static void heat(Caller caller, Place place, long era) {
    var data = caller.namespace(Text.word(place)).async();
    for (int i = 0; i < HEATING_READS; i++) {
      var _ = data.get(place.key(era));
    }
  }

  private void holdOrPeek(Caller caller, Place place, String key) {
    Namespace<String, String> data = caller.namespace(Text.word(place));
    if (held.add(key)) {
      caller.attempt(
          "hold",
          key,
          Long.toString(HOLD_MILLIS),
          call -> {
            data.put(key, "held" + PADDING, Ttl.of(Duration.ofMillis(HOLD_MILLIS)));
            call.ok();
          });
    } else {
      read(caller, place, "peek", key, null);
    }
  }

  private void write(Caller caller, Place place, String key) {
    Namespace<String, String> data = caller.namespace(Text.word(place));
    String value = caller.random.nextInt(5) == 0 ? null : Long.toString(values.incrementAndGet());
    caller.attempt(
        "write",
        key,
        value,
        call -> {
          if (value == null) {
            data.delete(key);
          } else {
            data.put(key, value + PADDING);
          }
          call.ok();
        });
  }

  private void read(Caller caller, Place place, String f, String key, @Nullable String bound) {
    if (caller.random.nextInt(3) == 0) {
      proxies.attempt(
          caller,
          f,
          key,
          bound,
          (redis, call) -> {
            redis.sendCommand(Protocol.Command.SELECT, Text.word(place));
            call.returned(Optional.ofNullable(redis.get(key)).map(String::strip).orElse(null));
          });
    } else {
      Namespace<String, String> data = caller.namespace(Text.word(place));
      caller.attempt(
          f,
          key,
          bound,
          call -> call.returned(data.get(key).map(entry -> entry.value().strip()).orElse(null)));
    }
  }
}
