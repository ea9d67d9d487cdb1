package dev.cairn.chaos.workload;

import dev.cairn.client.BatchOutcome;
import dev.cairn.client.Bounds;
import dev.cairn.client.Entry;
import dev.cairn.client.Expect;
import dev.cairn.client.Range;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The flash-sale recipe, with more buyers than stock, and orders that are placed again and again.
 */
final class Sales implements Generator {
  private static final int STOCK = 20;
  private static final int ORDERS = 40;

  private final Keys items = new Keys("sale-", 50);
  private final Map<String, Set<String>> confirmed = new ConcurrentHashMap<>();

  @Override
  public void step(Caller caller) {
    String item = items.use(caller.random);
    String order = Integer.toString(caller.random.nextInt(ORDERS));
    caller.attempt(
        "buy",
        item,
        order,
        call -> {
          BatchOutcome outcome =
              caller
                  .data
                  .batch()
                  .subKeys(
                      orders(item), placed -> placed.expect(order, Expect.absent()).put(order, ""))
                  .add(sold(item), 1, Bounds.atMost(STOCK))
                  .run();
          if (outcome.applied() || outcome.failedStep().orElseThrow() == 0) {
            confirmed.computeIfAbsent(item, _ -> ConcurrentHashMap.newKeySet()).add(order);
          }
          call.swapped(outcome.applied());
        });
  }

  @Override
  public boolean finish(Caller caller) {
    return items
        .all()
        .allMatch(
            item -> caller.expect(item, "one unit for each order", () -> judge(caller, item)));
  }

  private String judge(Caller caller, String item) {
    List<String> placed = caller.data.subKeys(orders(item)).keys(Range.all(), ORDERS).keys();
    long units = Long.parseLong(caller.data.get(sold(item)).map(Entry::value).orElse("0"));
    Set<String> told = confirmed.getOrDefault(item, Set.of());
    return units <= STOCK && units == placed.size() && placed.containsAll(told)
        ? "one unit for each order"
        : units + " units for the orders " + placed + ", of which buyers were told of " + told;
  }

  private static String orders(String item) {
    return "{" + item + "}orders";
  }

  private static String sold(String item) {
    return "{" + item + "}sold";
  }
}
