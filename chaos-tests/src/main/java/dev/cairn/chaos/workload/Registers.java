package dev.cairn.chaos.workload;

import dev.cairn.chaos.history.Recorder;
import dev.cairn.client.Entry;
import dev.cairn.client.Expect;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads, writes, deletes and compare-and-set. No value is written twice. */
public final class Registers implements Generator {
  static final String PREFIX = "register-";

  final Keys keys = new Keys(PREFIX, 100);
  private final AtomicLong values = new AtomicLong();

  @Override
  public void step(Caller caller) {
    String key = keys.use(caller.random);
    String value = Long.toString(newValue());
    int choice = caller.random.nextInt(10);
    if (choice < 3) {
      caller.look("read", key);
    } else if (choice < 6) {
      caller.attempt(
          "write",
          key,
          value,
          call -> {
            caller.data.put(key, value);
            call.ok();
          });
    } else if (choice < 7) {
      caller.attempt(
          "write",
          key,
          null,
          call -> {
            caller.data.delete(key);
            call.ok();
          });
    } else {
      swap(caller, key, value);
    }
  }

  long newValue() {
    return values.incrementAndGet();
  }

  /** As values are unique, comparing versions is comparing values. */
  private static void swap(Caller caller, String key, String value) {
    AtomicReference<@Nullable Entry<String>> read = new AtomicReference<>();
    Consumer<Recorder.Call> look =
        call -> {
          Optional<Entry<String>> entry = caller.data.get(key);
          read.set(entry.orElse(null));
          call.returned(entry.map(Entry::value).orElse(null));
        };
    if (caller.attempt("read", key, null, look)) {
      Entry<String> seen = read.get();
      Expect expect = seen == null ? Expect.absent() : Expect.version(seen.version());
      caller.attempt(
          "cas",
          key,
          Arrays.asList(seen == null ? null : seen.value(), value),
          call -> call.swapped(caller.data.putIf(key, expect, value).applied()));
    }
  }

  @Override
  public boolean finish(Caller caller) {
    return keys.all().allMatch(key -> caller.look("read", key));
  }
}
