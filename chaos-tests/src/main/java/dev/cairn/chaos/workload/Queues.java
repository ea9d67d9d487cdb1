package dev.cairn.chaos.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/** Lists as queues, through the Redis protocol. Elements are long, so that their trees branch. */
final class Queues implements Generator {
  private static final String BALLAST = " ".repeat(300);

  private final Keys keys = new Keys("queue-", 150);
  private final AtomicLong elements = new AtomicLong();
  private final Proxies proxies;

  Queues(Proxies proxies) {
    this.proxies = proxies;
  }

  @Override
  public void step(Caller caller) {
    String key = keys.use(caller.random);
    String element = Long.toString(elements.incrementAndGet());
    switch (caller.random.nextInt(5)) {
      case 0 ->
          proxies.attempt(
              caller, "pop", key, null, (redis, call) -> call.returned(stripped(redis.lpop(key))));
      case 1 ->
          proxies.attempt(
              caller,
              "pop",
              key,
              null,
              (redis, call) -> {
                // Sent as any other command, since the client would wait for a blocking one without
                // end.
                List<?> popped = (List<?>) redis.sendCommand(Protocol.Command.BLPOP, key, "0.05");
                call.returned(
                    popped == null ? null : stripped(new String((byte[]) popped.get(1), UTF_8)));
              });
      default ->
          proxies.attempt(
              caller,
              "push",
              key,
              element,
              (redis, call) -> {
                redis.rpush(key, element + BALLAST);
                call.ok();
              });
    }
  }

  @Override
  public boolean finish(Caller caller) {
    return keys.all()
        .allMatch(key ->
            proxies.insist(
                caller,
                "remainder",
                key,
                (redis, call) ->
                    call.returned(redis.lrange(key, 0, -1).stream().map(String::strip).toList())));
  }

  @Override
  public void stop() {
    proxies.closeAll();
  }

  private static @Nullable String stripped(@Nullable String element) {
    return element == null ? null : element.strip();
  }
}
