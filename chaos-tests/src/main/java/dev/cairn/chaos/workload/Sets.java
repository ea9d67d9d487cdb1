package dev.cairn.chaos.workload;

import dev.cairn.client.Scan;
import java.util.concurrent.atomic.AtomicLong;

/** Sets whose elements are keys with a common prefix, in every shard, and are listed by a scan. */
final class Sets implements Generator {
  /** Makes the logs grow, so that they are cut and lagging replicas need snapshots. */
  private static final String BALLAST = "x".repeat(2_000);

  private final Keys sets = new Keys("set-", 100);
  private final AtomicLong elements = new AtomicLong();

  @Override
  public void step(Caller caller) {
    String set = sets.use(caller.random);
    if (caller.random.nextInt(50) == 0) {
      list(caller, set);
      return;
    }
    String element = Long.toString(elements.incrementAndGet());
    caller.attempt(
        "insert",
        set,
        element,
        call -> {
          caller.data.put(set + "/" + element, BALLAST);
          call.ok();
        });
  }

  @Override
  public boolean finish(Caller caller) {
    return sets.all().allMatch(set -> list(caller, set));
  }

  private static boolean list(Caller caller, String set) {
    return caller.attempt(
        "members",
        set,
        null,
        call ->
            call.returned(
                caller.data.stream(Scan.prefix(set + "/"))
                    .map(entry -> entry.getKey().substring(set.length() + 1))
                    .toList()));
  }
}
