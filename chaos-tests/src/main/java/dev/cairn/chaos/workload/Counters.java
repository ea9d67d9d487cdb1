package dev.cairn.chaos.workload;

/** Counters that only grow. */
final class Counters implements Generator {
  private final Keys keys = new Keys("counter-", 100);

  @Override
  public void step(Caller caller) {
    String key = keys.use(caller.random);
    long delta = caller.random.nextLong(5);
    if (delta == 0) {
      caller.look("count", key);
    } else {
      caller.attempt(
          "add",
          key,
          Long.toString(delta),
          call -> call.returned(Long.toString(caller.data.counter(key).add(delta).value())));
    }
  }

  @Override
  public boolean finish(Caller caller) {
    return keys.all().allMatch(key -> caller.look("count", key));
  }
}
