package dev.cairn.chaos.workload;

import static java.util.stream.Collectors.toMap;

import dev.cairn.client.Bounds;
import dev.cairn.client.Cairn;
import dev.cairn.client.Range;
import dev.cairn.protocol.cluster.NamespaceInfo;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/** Transfers among accounts in one slot, as atomic batches. The accounts are sub-keys of a bank. */
final class Transfers implements Generator {
  private static final int BANKS = 4;
  private static final int ACCOUNTS = 5;
  private static final long OPENING = 20;

  @Override
  public void prepare(Cairn client) {
    for (int bank = 0; bank < BANKS; bank++) {
      client
          .namespace(NamespaceInfo.DEFAULT)
          .subKeys(key(bank))
          .putAll(
              IntStream.range(0, ACCOUNTS)
                  .boxed()
                  .collect(toMap(Object::toString, _ -> Long.toString(OPENING))));
    }
  }

  @Override
  public void step(Caller caller) {
    String bank = key(caller.random.nextInt(BANKS));
    if (caller.random.nextInt(4) == 0) {
      audit(caller, bank);
      return;
    }
    long amount = caller.random.nextLong(1, OPENING);
    String to = Integer.toString(caller.random.nextInt(ACCOUNTS));
    String from = Integer.toString(caller.random.nextInt(ACCOUNTS));
    // The credit comes first, so that a refused debit has something to take back.
    caller.attempt(
        "transfer",
        bank,
        amount + " from " + from + " to " + to,
        call ->
            call.swapped(
                caller
                    .data
                    .batch()
                    .subKeys(
                        bank,
                        accounts ->
                            accounts
                                .add(to, amount, Bounds.none())
                                .add(from, -amount, Bounds.atLeast(0)))
                    .run()
                    .applied()));
  }

  @Override
  public boolean finish(Caller caller) {
    return IntStream.range(0, BANKS).allMatch(bank -> audit(caller, key(bank)));
  }

  private static boolean audit(Caller caller, String bank) {
    return caller.expect(
        bank,
        "a total of " + ACCOUNTS * OPENING + ", none overdrawn",
        () -> {
          LongSummaryStatistics balances =
              caller.data.subKeys(bank).range(Range.all(), ACCOUNTS).entries().stream()
                  .mapToLong(account -> Long.parseLong(account.getValue().value()))
                  .summaryStatistics();
          return "a total of "
              + balances.getSum()
              + (balances.getMin() < 0 ? ", one overdrawn" : ", none overdrawn");
        });
  }

  private static String key(int bank) {
    return "bank-" + bank;
  }
}
