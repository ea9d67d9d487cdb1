package dev.cairn.chaos.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;

/** Registers through the Redis protocol, and pipelines that must take effect in their order. */
final class RedisRegisters implements Generator {
  private static final int PIPELINE_ROUNDS = 3;

  private final Keys keys = new Keys("redis-", 100);
  private final AtomicLong values = new AtomicLong();
  private final Proxies proxies;

  RedisRegisters(Proxies proxies) {
    this.proxies = proxies;
  }

  @Override
  public void step(Caller caller) {
    String key = keys.use(caller.random);
    String value = values.incrementAndGet() + " ";
    switch (caller.random.nextInt(8)) {
      case 0, 1, 2 ->
          proxies.attempt(
              caller, "read", key, null, (redis, call) -> call.returned(redis.get(key)));
      case 3, 4 ->
          proxies.attempt(
              caller,
              "write",
              key,
              value,
              (redis, call) -> {
                redis.set(key, value);
                call.ok();
              });
      case 5 ->
          proxies.attempt(
              caller,
              "write",
              key,
              null,
              (redis, call) -> {
                redis.del(key);
                call.ok();
              });
      case 6 ->
          proxies.attempt(
              caller,
              "append",
              key,
              value,
              (redis, call) -> {
                redis.append(key, value);
                call.ok();
              });
      default -> pipeline(caller, "pipeline-" + value.strip());
    }
  }

  /** Each read must see the writes before it, and none after. */
  private void pipeline(Caller caller, String key) {
    proxies.attempt(
        caller,
        "expect",
        key,
        "[x, xx, xxx]",
        (redis, call) -> {
          List<Response<?>> writes = new ArrayList<>();
          List<Response<String>> reads = new ArrayList<>();
          try (Pipeline pipeline = redis.pipelined()) {
            for (int i = 0; i < PIPELINE_ROUNDS; i++) {
              writes.add(pipeline.append(key, "x"));
              reads.add(pipeline.get(key));
            }
          }
          writes.forEach(Response::get);
          call.returned(reads.stream().map(Response::get).toList().toString());
        });
  }

  @Override
  public boolean finish(Caller caller) {
    return keys.all()
        .allMatch(key ->
            proxies.insist(caller, "read", key, (redis, call) -> call.returned(redis.get(key))));
  }

  @Override
  public void stop() {
    proxies.closeAll();
  }
}
