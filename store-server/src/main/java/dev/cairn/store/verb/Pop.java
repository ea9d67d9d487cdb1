package dev.cairn.store.verb;

import dev.cairn.protocol.resp.Arguments;
import dev.cairn.store.collection.Grove;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What LMPOP or ZMPOP asks for: so many from one end of the first key that has any. */
record Pop(List<byte[]> keys, boolean front, long count) {
  static Pop parse(Call call, String front, String back) {
    Arguments in = call.in;
    if (call.verb.blocks()) {
      in.next();
    }
    List<byte[]> keys = in.next(in.atLeast(1, "numkeys should be greater than 0"));
    Pop pop =
        new Pop(
            keys,
            in.either(front, back),
            in.take("COUNT") ? in.atLeast(1, "count should be greater than 0") : 1);
    in.end();
    return pop;
  }

  /** Answers with the key and what {@code take} writes, or with nil if every key is empty. */
  static <G extends Grove> void fromFirst(
      Call call, List<byte[]> keys, Function<byte[], G> open, Consumer<G> take) {
    if (call.verb.blocks()) {
      call.statement.timeoutMillis();
    }
    for (byte[] key : keys) {
      G collection = open.apply(key);
      if (!collection.isEmpty()) {
        call.out.array(() -> {
          call.out.bulk(key);
          take.accept(collection);
        });
        return;
      }
    }
    call.out.nilArray();
  }
}
