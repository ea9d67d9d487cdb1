package dev.cairn.chaos.workload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.chaos.history.Recorder;
import dev.cairn.protocol.net.Address;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** Unmodified Redis clients of the nodes' proxies, one for each caller. Thread-safe. */
final class Proxies {
  /** Some give up within a failover, and others wait it out. */
  private static final int[] TIMEOUTS_MILLIS = {500, 3_000};

  /** Dialling at every step would take a starting node's cores. */
  private static final long REDIAL_NANOS = MILLISECONDS.toNanos(100);

  private static final int FINAL_TRIES = 30;

  private final Map<Caller, Jedis> connections = new ConcurrentHashMap<>();
  private final List<Address> addresses;

  Proxies(List<Address> addresses) {
    this.addresses = addresses;
  }

  /** Records an operation, which {@code action} ends unless it throws. Says whether it did. */
  boolean attempt(
      Caller caller,
      String f,
      String key,
      @Nullable Object value,
      BiConsumer<Jedis, Recorder.Call> action) {
    Jedis redis;
    try {
      redis = connections.computeIfAbsent(caller, this::connect);
    } catch (JedisException nodeIsDown) {
      LockSupport.parkNanos(REDIAL_NANOS);
      return false;
    }
    return caller.attempt(
        f,
        key,
        value,
        call -> {
          try {
            action.accept(redis, call);
          } catch (JedisException e) {
            connections.remove(caller);
            close(redis);
            if (e instanceof JedisDataException
                && !String.valueOf(e.getMessage()).matches("(UNKNOWN|UNAVAILABLE|OOM) .*")) {
              throw e;
            }
            throw new Caller.Unanswered(
                e instanceof JedisConnectionException
                    || String.valueOf(e.getMessage()).startsWith("UNKNOWN"));
          }
        });
  }

  /** For the last reads, which may first meet an address where no node runs. */
  boolean insist(Caller caller, String f, String key, BiConsumer<Jedis, Recorder.Call> action) {
    return IntStream.range(0, FINAL_TRIES).anyMatch(_ -> attempt(caller, f, key, null, action));
  }

  void closeAll() {
    connections.values().forEach(Proxies::close);
    connections.clear();
  }

  private Jedis connect(Caller caller) {
    Address address = addresses.get(caller.random.nextInt(addresses.size()));
    return new Jedis(
        new HostAndPort(address.host(), address.port()),
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .timeoutMillis(TIMEOUTS_MILLIS[caller.random.nextInt(TIMEOUTS_MILLIS.length)])
            .build());
  }

  private static void close(Jedis redis) {
    try {
      redis.close();
    } catch (JedisException brokenAlready) {
      // The socket is closed all the same.
    }
  }
}
