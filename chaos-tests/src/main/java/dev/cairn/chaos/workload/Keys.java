package dev.cairn.chaos.workload;

import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A few keys at a time, which move on as they are used, so that no key's history grows long. */
final class Keys {
  private static final int WIDTH = 4;

  private final AtomicLong uses = new AtomicLong();
  private final String prefix;
  private final int usesPerKey;

  Keys(String prefix, int usesPerKey) {
    this.prefix = prefix;
    this.usesPerKey = usesPerKey;
  }

  String use(RandomGenerator random) {
    uses.incrementAndGet();
    return current(random);
  }

  String current(RandomGenerator random) {
    return prefix + (uses.get() / usesPerKey + random.nextInt(WIDTH));
  }

  Stream<String> all() {
    return LongStream.range(0, uses.get() / usesPerKey + WIDTH).mapToObj(number -> prefix + number);
  }
}
