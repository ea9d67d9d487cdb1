package dev.cairn.cli.transfer;

import dev.cairn.client.Namespace;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.key.Limits;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One write of an import.
 *
 * @param place where it comes from, such as "line 7"
 */
record Row(
    Supplier<String> place,
    int sizeBytes,
    Function<Namespace<byte[], byte[]>, CompletableFuture<?>> write) {
  /** The rows of one key. */
  record Of(Supplier<String> place, byte[] key) {
    Of {
      Limits.checkKey(key);
    }

    Row value(byte[] value, Ttl ttl) {
      Limits.checkValue(value);
      return row(value.length, keys -> keys.async().put(key, value, ttl));
    }

    Row subKey(byte[] subKey, byte[] value, Ttl ttl) {
      Limits.checkSubKey(subKey);
      Limits.checkValue(value);
      return row(
          subKey.length + value.length, keys -> keys.subKeys(key).async().put(subKey, value, ttl));
    }

    /** The first element replaces whatever the key holds, so that an import can be repeated. */
    Row listElement(byte[] value, boolean first) {
      Limits.checkValue(value);
      Row append = row(value.length, keys -> keys.list(key).addLastAsync(value));
      return first
          ? row(
              value.length,
              keys ->
                  CompletableFuture.allOf(deletion().write.apply(keys), append.write.apply(keys)))
          : append;
    }

    Row member(byte[] member) {
      Limits.checkMember(member);
      return row(member.length, keys -> keys.set(key).addAsync(member));
    }

    Row member(byte[] member, double score) {
      Limits.checkMember(member);
      return row(member.length, keys -> keys.sortedSet(key).putAsync(member, score));
    }

    /** It comes last, as a collection exists only once it has an element. */
    Row expiry(Ttl ttl) {
      return row(0, keys -> keys.async().expire(key, ttl));
    }

    Row deletion() {
      return row(0, keys -> keys.async().delete(key));
    }

    private Row row(int bytes, Function<Namespace<byte[], byte[]>, CompletableFuture<?>> write) {
      return new Row(place, key.length + bytes, write);
    }
  }
}
