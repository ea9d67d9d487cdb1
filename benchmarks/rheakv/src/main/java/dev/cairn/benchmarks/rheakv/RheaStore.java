package dev.cairn.benchmarks.rheakv;

import com.alipay.sofa.jraft.rhea.client.RheaKVStore;
import dev.cairn.cli.bench.Store;
import dev.cairn.protocol.unit.Answer;

/** RheaKV through its asynchronous client. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the answer.
record RheaStore(RheaKVStore client) implements Store {
  @Override
  public void get(byte[] key, Answer answer) {
    client.get(key, /* readOnlySafe= */ true).whenComplete(answer::accept);
  }

  @Override
  public void put(byte[] key, byte[] value, Answer answer) {
    client
        .put(key, value)
        .whenComplete((stored, error) ->
            answer.accept(
                null,
                error != null || Boolean.TRUE.equals(stored)
                    ? error
                    : new IllegalStateException("RheaKV refused a write")));
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
