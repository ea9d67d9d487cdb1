package dev.cairn.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands on one key that holds a collection, which are those that Redis's clients send. */
record Statements<V>(Conduit conduit, byte[] key, Codec<V> values) {
  static final int PAGE = 1_000;

  /** A request whose error reply fails it as invalid. */
  static <T> Request<T> request(Verb verb, List<byte[]> arguments, Function<RespReader, T> reader) {

    return Request.of(
        Command.of(Statement.of(verb, arguments), false),
        result -> {
          RespReader reply = new RespReader(((Result.Answered) result).replies().get(0));
          if (reply.isError()) {
            String[] error = reply.line().split(" ", 2);
            throw new CairnException(
                CairnException.Reason.INVALID,
                error[0].equals("WRONGTYPE") ? "the key holds another type" : error[1]);
          }
          return reader.apply(reply);
        });
  }

  /** Each argument is bytes, or else stands for its text. */
  <T> T run(Verb verb, Function<RespReader, T> reader, Object... arguments) {
    return conduit.await(onKey(verb, reader, arguments));
  }

  long number(Verb verb, Object... arguments) {
    return run(verb, RespReader::number, arguments);
  }

  Optional<V> element(Verb verb, Object... arguments) {
    return run(verb, reply -> reply.unlessNil(this::decode), arguments);
  }

  /** For a command that counts what it has added, and so needs no asking with nothing. */
  Request<Long> adding(Verb verb, Object[] arguments) {
    return arguments.length == 0
        ? new Request<>(List.of(), _ -> 0L)
        : onKey(verb, RespReader::number, arguments);
  }

  byte[] encode(V value) {
    return values.encode(requireNonNull(value, "the value is null"));
  }

  Object[] encodeAll(Collection<? extends V> all) {
    return all.stream().map(this::encode).toArray();
  }

  V decode(RespReader reply) {
    return values.decode(reply.bulk());
  }

  /**
   * Members come in the order of their bytes, so a scan that has had to start over repeats none.
   */
  <T> Stream<T> scan(Verb verb, int partsEach, BiFunction<V, RespReader, T> element) {
    record Batch<E>(byte[] cursor, byte @Nullable [] last, List<E> elements) {}
    UnaryOperator<Batch<T>> next =
        before ->
            run(
                verb,
                reply -> {
                  reply.number();
                  byte[] cursor = reply.bulk();
                  byte[] last = before.last;
                  List<T> elements = new ArrayList<>();
                  for (var found :
                      reply.list(
                          partsEach,
                          parts -> {
                            byte[] member = parts.bulk();
                            return Map.entry(member, element.apply(values.decode(member), parts));
                          })) {
                    if (last == null || Arrays.compareUnsigned(found.getKey(), last) > 0) {
                      last = found.getKey();
                      elements.add(found.getValue());
                    }
                  }
                  return new Batch<>(cursor, last, elements);
                },
                before.cursor,
                "COUNT",
                PAGE);
    byte[] zero = Numerals.text(0);
    return Stream.iterate(
            next.apply(new Batch<>(zero, null, List.of())),
            Objects::nonNull,
            batch -> Arrays.equals(batch.cursor, zero) ? null : next.apply(batch))
        .flatMap(batch -> batch.elements.stream());
  }

  <T> Request<T> onKey(Verb verb, Function<RespReader, T> reader, Object... arguments) {
    List<byte[]> words = new ArrayList<>(List.of(key));
    for (Object argument : arguments) {
      words.add(argument instanceof byte[] bytes ? bytes : argument.toString().getBytes(US_ASCII));
    }
    return request(verb, words, reader);
  }
}
