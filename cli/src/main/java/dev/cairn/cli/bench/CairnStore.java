package dev.cairn.cli.bench;

import static java.util.function.Function.identity;

import dev.cairn.client.AsyncNamespace;
import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.NamespaceOptions;
import dev.cairn.protocol.unit.Answer;

/** Cairn through its asynchronous client, in a namespace that is kept for benchmarks. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the answer.
public final class CairnStore implements Store {
  static final String NAMESPACE = "bench";

  private final Cairn cairn;
  private final AsyncNamespace<byte[], byte[]> namespace;

  /** Takes over the client, and creates the namespace if need be. */
  public CairnStore(Cairn cairn) {
    this(cairn, NamespaceOptions.none());
  }

  public CairnStore(Cairn cairn, NamespaceOptions ifNew) {
    this.cairn = cairn;
    try {
      cairn.admin().createNamespace(NAMESPACE, ifNew);
      Codec<byte[]> uncopied = Codec.of(identity(), identity());
      this.namespace = cairn.namespace(NAMESPACE, uncopied, uncopied).async();
    } catch (RuntimeException e) {
      cairn.close();
      throw e;
    }
  }

  @Override
  public void get(byte[] key, Answer answer) {
    namespace
        .get(key)
        .whenComplete((found, error) ->
            answer.accept(error == null && found.isPresent() ? found.get().value() : null, error));
  }

  @Override
  public void put(byte[] key, byte[] value, Answer answer) {
    namespace.put(key, value).whenComplete((_, error) -> answer.accept(null, error));
  }

  @Override
  public void close() {
    cairn.close();
  }
}
