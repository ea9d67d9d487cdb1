package dev.cairn.cli.transfer;

import dev.cairn.cli.terminal.Exit;
import dev.cairn.cli.terminal.Failure;
import dev.cairn.client.Namespace;
import dev.cairn.client.Scored;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.key.Limits;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** What one line, or one element of a Redis key, asks an import to write. */
sealed interface Row {
  /** Where it comes from, such as "line 7". */
  Supplier<String> place();

  /** From a life as Redis gave it at some time. */
  static Ttl ttl(long atMillis, long lifeMillis) {
    return lifeMillis < 0
        ? Ttl.none()
        : Ttl.until(
            Instant.ofEpochMilli(
                atMillis + Math.min(lifeMillis, Limits.MAX_TIME_MILLIS - atMillis)));
  }

  /** Waits for a write. One that answers false has found no key to change. */
  static boolean mayHaveApplied(CompletableFuture<?> write) {
    return write
        .handle((result, error) ->
            error == null
                ? !Boolean.FALSE.equals(result)
                : Failure.from(error).exit() == Exit.OUTCOME_UNKNOWN)
        .join();
  }

  /** A write that stands for so many rows. */
  record Write(
      Supplier<String> place,
      int rows,
      int sizeBytes,
      Function<Namespace<byte[], byte[]>, CompletableFuture<?>> start)
      implements Row {}

  /** An addition to a list, set or sorted set. Those in a run cost far less as one write. */
  record Element(Of of, KeyType type, byte[] value, double score) implements Row {
    @Override
    public Supplier<String> place() {
      return of.place;
    }

    boolean goesWith(Element other) {
      return type == other.type && Arrays.equals(of.key, other.of.key);
    }

    static Write together(List<Element> run) {
      Element first = run.get(0);
      byte[] key = first.of.key;
      List<byte[]> values = run.stream().map(Element::value).toList();

      return new Write(
          first.place(),
          run.size(),
          key.length + Limits.sizeOf(values),
          keys ->
              switch (first.type) {
                case LIST -> keys.list(key).addAllAsync(values);
                case SET -> keys.set(key).addAllAsync(values);
                default ->
                    keys.sortedSet(key)
                        .putAllAsync(
                            run.stream()
                                .map(each -> new Scored<>(each.value, each.score))
                                .toList());
              });
    }
  }

  /** The rows of one key. */
  record Of(Supplier<String> place, byte[] key) {
    public Of {
      Limits.checkKey(key);
    }

    Row value(byte[] value, Ttl ttl) {
      Limits.checkValue(value);
      return write(value.length, keys -> keys.async().put(key, value, ttl));
    }

    Row subKey(byte[] subKey, byte[] value, Ttl ttl) {
      Limits.checkSubKey(subKey);
      Limits.checkValue(value);
      return write(
          subKey.length + value.length, keys -> keys.subKeys(key).async().put(subKey, value, ttl));
    }

    /** The first element replaces whatever the key holds, so that an import can be repeated. */
    Row listElement(byte[] value, boolean first) {
      Limits.checkValue(value);
      return first
          ? write(value.length, keys -> replaceList(keys, value))
          : new Element(this, KeyType.LIST, value, 0);
    }

    Row member(byte[] member) {
      Limits.checkMember(member);
      return new Element(this, KeyType.SET, member, 0);
    }

    Row member(byte[] member, double score) {
      Limits.checkMember(member);
      return new Element(this, KeyType.ZSET, member, score);
    }

    /** It comes last, as a collection exists only once it has an element. */
    Row expiry(Ttl ttl) {
      return write(0, keys -> keys.async().expire(key, ttl));
    }

    Row deletion() {
      return write(0, keys -> keys.async().delete(key));
    }

    private CompletableFuture<?> replaceList(Namespace<byte[], byte[]> keys, byte[] value) {
      CompletableFuture<Boolean> deleted = keys.async().delete(key);
      CompletableFuture<?> added = keys.list(key).addAllAsync(List.of(value));
      return CompletableFuture.allOf(deleted, added)
          .exceptionally(error -> {
            Failure failure = Failure.from(error);
            throw mayHaveApplied(deleted) || mayHaveApplied(added)
                ? failure.partway("began to replace the key of " + place.get())
                : failure;
          });
    }

    private Row write(int bytes, Function<Namespace<byte[], byte[]>, CompletableFuture<?>> start) {
      return new Write(place, 1, key.length + bytes, start);
    }
  }
}
