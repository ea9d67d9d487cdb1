package dev.cairn.store.limit;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.consensus.time.Clocks;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.cluster.NamespaceSetting;
import dev.cairn.protocol.data.Reply;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.store.storage.TestShard;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimiterTest {
  private static final List<Write> HUNDRED =
      Collections.nCopies(100, TestShard.put("k", "x".repeat(99)));

  private long nanos;
  private final Limiter limiter =
      new Limiter(
          new Clocks() {
            @Override
            public long monotonicNanos() {
              return nanos;
            }

            @Override
            public long wallMillis() {
              return 0;
            }
          },
          () -> 0.5);

  @ParameterizedTest
  @CsvSource({"MAX_OPS,1000", "MAX_BYTES,100000"})
  void aFloodIsHeldToTheNodesPartWhetherOrNotItWaits(NamespaceSetting setting, long limit) {
    NamespaceInfo tenant = new NamespaceInfo("n", 2, 2, 0, false, Map.of(setting, limit), null, 0);

    assertThat(flood(tenant, true)).isBetween(4_900L, 5_200L);
    assertThat(flood(tenant, false)).isBetween(4_900L, 5_200L);
  }

  /** How many are served in ten seconds. */
  private long flood(NamespaceInfo tenant, boolean polite) {
    long served = 0;
    for (long end = nanos + SECONDS.toNanos(10); nanos < end; ) {
      var reply =
          (Reply.Served)
              limiter
                  .admit(
                      tenant,
                      HUNDRED,
                      0,
                      count ->
                          completedFuture(
                              Reply.Served.of(Collections.nCopies(count, new Result.Missing()), 0)))
                  .join();
      served += reply.results().size();
      nanos += MILLISECONDS.toNanos(polite ? Math.max(1, reply.retryAfterMillis()) : 1);
    }
    return served;
  }
}
