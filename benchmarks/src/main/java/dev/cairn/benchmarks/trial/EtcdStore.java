package dev.cairn.benchmarks.trial;

import dev.cairn.cli.bench.Store;
import dev.cairn.protocol.unit.Answer;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KV;
import java.util.List;

/** etcd through jetcd, whose reads are linearizable unless told otherwise. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the answer.
final class EtcdStore implements Store {
  private final Client client;
  private final KV kv;

  /** Talks to the first of the endpoints that is up. */
  EtcdStore(List<String> endpoints) {
    this.client =
        Client.builder()
            .endpoints(endpoints.toArray(String[]::new))
            .loadBalancerPolicy("pick_first")
            .build();
    this.kv = client.getKVClient();
  }

  @Override
  public void get(byte[] key, Answer answer) {
    kv.get(ByteSequence.from(key))
        .whenComplete((found, error) ->
            answer.accept(
                error == null && found.getCount() > 0
                    ? found.getKvs().get(0).getValue().getBytes()
                    : null,
                error));
  }

  @Override
  public void put(byte[] key, byte[] value, Answer answer) {
    kv.put(ByteSequence.from(key), ByteSequence.from(value))
        .whenComplete((_, error) -> answer.accept(null, error));
  }

  @Override
  public void close() {
    client.close();
  }
}
