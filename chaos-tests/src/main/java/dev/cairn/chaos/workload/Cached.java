package dev.cairn.chaos.workload;

import dev.cairn.client.Cairn;
import dev.cairn.client.Namespace;
import dev.cairn.client.NamespaceOptions;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Registers in a cache namespace. A miss is always right, and so is left out. The rest is
 * linearizable.
 */
final class Cached implements Generator {
  private static final String NAMESPACE = "cached";

  private final Keys keys = new Keys("cache-", 100);
  private final AtomicLong values = new AtomicLong();

  @Override
  public void prepare(Cairn client) {
    client.admin().createNamespace(NAMESPACE, NamespaceOptions.cache().quota(2_000));
  }

  @Override
  public void step(Caller caller) {
    Namespace<String, String> cache = caller.namespace(NAMESPACE);
    String key = keys.use(caller.random);
    int choice = caller.random.nextInt(10);
    String value = choice == 0 ? null : Long.toString(values.incrementAndGet());
    if (choice < 4) {
      caller.attempt(
          "write",
          key,
          value,
          call -> {
            if (value == null) {
              cache.delete(key);
            } else {
              cache.put(key, value);
            }
            call.ok();
          });
    } else {
      caller.attempt(
          "read",
          key,
          null,
          call ->
              cache.get(key).ifPresentOrElse(entry -> call.returned(entry.value()), call::failed));
    }
  }

  @Override
  public boolean finish(Caller caller) {
    return true;
  }
}
