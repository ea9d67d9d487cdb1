package dev.cairn.benchmarks.model;

import dev.cairn.cli.bench.Store;
import dev.cairn.client.Bounds;
import dev.cairn.client.Cairn;
import dev.cairn.client.Counter;
import dev.cairn.protocol.cluster.NamespaceInfo;
import dev.cairn.protocol.unit.Answer;

/** Makes every put an increment of one counter. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the answer.
final class HotCounter implements Store {
  private final Cairn cairn;
  private final Counter counter;

  HotCounter(Cairn cairn) {
    this.cairn = cairn;
    this.counter = cairn.namespace(NamespaceInfo.DEFAULT).counter("hot");
  }

  @Override
  public void get(byte[] key, Answer answer) {
    throw new UnsupportedOperationException("it only counts");
  }

  @Override
  public void put(byte[] key, byte[] value, Answer answer) {
    counter.addAsync(1, Bounds.none()).whenComplete((_, error) -> answer.accept(null, error));
  }

  @Override
  public void close() {
    cairn.close();
  }
}
