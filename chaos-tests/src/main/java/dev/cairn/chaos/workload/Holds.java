package dev.cairn.chaos.workload;

import dev.cairn.client.Ttl;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** Keys that live for a few seconds, and are looked at from before their end until after it. */
final class Holds implements Generator {
  private static final int WATCHED = 100;

  private final AtomicLong begun = new AtomicLong();

  @Override
  public void step(Caller caller) {
    long count = begun.get();
    if (count == 0 || caller.random.nextInt(8) == 0) {
      String key = key(begun.getAndIncrement());
      long millis = caller.random.nextLong(1_000, 5_000);
      caller.attempt(
          "hold",
          key,
          Long.toString(millis),
          call -> {
            caller.data.put(key, "held", Ttl.of(Duration.ofMillis(millis)));
            call.ok();
          });
    } else {
      caller.look("peek", key(caller.random.nextLong(Math.max(0, count - WATCHED), count)));
    }
  }

  @Override
  public boolean finish(Caller caller) {
    return LongStream.range(0, begun.get()).allMatch(number -> caller.look("peek", key(number)));
  }

  private static String key(long number) {
    return "ttl-" + number;
  }
}
