package dev.cairn.chaos.workload;

import dev.cairn.client.Entry;
import dev.cairn.client.Expect;
import dev.cairn.client.Namespace;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Appends of unique tokens, each by a read and a conditional put, as applications do them. */
final class Appends implements Generator {
  private static final int MAX_TRIES = 5;

  private final Keys keys = new Keys("append-", 60);
  private final AtomicLong tokens = new AtomicLong();

  @Override
  public void step(Caller caller) {
    String key = keys.use(caller.random);
    if (caller.random.nextBoolean()) {
      caller.look("read", key);
      return;
    }
    String token = tokens.incrementAndGet() + " ";
    caller.attempt(
        "append",
        key,
        token,
        call -> {
          if (append(caller.data, key, token)) {
            call.ok();
          } else {
            call.failed();
          }
        });
  }

  private static boolean append(Namespace<String, String> data, String key, String token) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      Optional<Entry<String>> seen = data.get(key);
      Expect expect = seen.map(entry -> Expect.version(entry.version())).orElse(Expect.absent());
      if (data.putIf(key, expect, seen.map(Entry::value).orElse("") + token).applied()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean finish(Caller caller) {
    return keys.all().allMatch(key -> caller.look("read", key));
  }
}
