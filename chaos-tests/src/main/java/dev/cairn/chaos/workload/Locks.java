package dev.cairn.chaos.workload;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cairn.client.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Locks that guard a fenced register. A holder comes to it twice, and dawdles in between, at times
 * for longer than the lock lasts without renewal. Only one that knows it has lost may be fenced
 * off.
 */
final class Locks implements Generator {
  private static final int LOCKS = 2;
  private static final Duration TTL = Duration.ofMillis(900);

  /** The register is the harness's own, so a fault of the cluster cannot hide one of the lock. */
  private static final class Register {
    long fence;
    @Nullable Lease holder;

    /** Says what is wrong, if anything, with a holder that comes to it. */
    synchronized String admit(Lease lease) {
      Lease earlier = holder;
      long highest = fence;
      boolean earlierHeld = earlier != null && !earlier.equals(lease) && earlier.isHeld();
      boolean held = lease.isHeld();
      if (lease.fencingToken() >= fence) {
        fence = lease.fencingToken();
        holder = lease;
      }
      if (held && earlierHeld && requireNonNull(earlier).isHeld()) {
        return "two holders at once";
      }
      return held && lease.fencingToken() < highest
          ? "a holder with a token below an earlier one's"
          : "in order";
    }
  }

  private final List<Register> registers = Stream.generate(Register::new).limit(LOCKS).toList();

  @Override
  public void step(Caller caller) {
    int number = caller.random.nextInt(LOCKS);
    String key = "lock-" + number;
    List<Lease> taken = new ArrayList<>();
    caller.attempt(
        "lock",
        key,
        null,
        call -> {
          caller.data.tryLock(key, TTL, Duration.ofSeconds(1)).ifPresent(taken::add);
          if (taken.isEmpty()) {
            call.failed();
          } else {
            call.returned(Long.toString(taken.get(0).fencingToken()));
          }
        });
    for (Lease lease : taken) {
      try (lease) {
        caller.expect(key, "in order", () -> registers.get(number).admit(lease));
        LockSupport.parkNanos(MILLISECONDS.toNanos(caller.random.nextInt(10) == 0 ? 1_200 : 30));
        caller.expect(key, "in order", () -> registers.get(number).admit(lease));
      }
    }
  }

  @Override
  public boolean finish(Caller caller) {
    return true;
  }
}
