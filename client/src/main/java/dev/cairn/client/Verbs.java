package dev.cairn.client;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Each verb as commands, and its results as the user's types. Both APIs are built on it. */
record Verbs<K, V>(int namespace, Codec<K> keys, Codec<V> values) {
  Request<Optional<Entry<V>>> get(K key) {
    return Request.of(
        new Read.Get(namespace, keyBytes(key)),
        result ->
            result instanceof Result.Found found ? Optional.of(entry(found)) : Optional.empty());
  }

  Request<Map<K, Entry<V>>> getAll(Collection<K> wanted) {
    List<K> asked = List.copyOf(wanted);
    return new Request<>(
        asked.stream().map(key -> new Read.Get(namespace, keyBytes(key))).toList(),
        results -> {
          Map<K, Entry<V>> entries = new LinkedHashMap<>();
          for (int i = 0; i < results.length; i++) {
            if (results[i] instanceof Result.Found found) {
              entries.put(asked.get(i), entry(found));
            }
          }
          return entries;
        });
  }

  Request<Long> put(K key, V value, Ttl ttl) {
    return Request.of(putCommand(key, value, Write.ANY, ttl), Verbs::version);
  }

  Request<Map<K, Long>> putAll(Map<K, V> entries, Ttl ttl) {
    List<K> order = new ArrayList<>();
    List<Write> puts = new ArrayList<>();
    entries.forEach(
        (key, value) -> {
          order.add(key);
          puts.add(putCommand(key, value, Write.ANY, ttl));
        });
    return new Request<>(
        puts,
        results -> {
          Map<K, Long> versions = new LinkedHashMap<>();
          for (int i = 0; i < results.length; i++) {
            versions.put(order.get(i), version(results[i]));
          }
          return versions;
        });
  }

  Request<Outcome<V>> putIf(K key, Expect expect, V value, Ttl ttl) {
    return Request.of(
        putCommand(key, value, expect.version, ttl),
        result -> {
          if (result instanceof Result.Written written) {
            return new Outcome.Applied<>(
                Entry.of(value, written.version(), written.expiresAtMillis()));
          }
          long current = ((Result.Conflict) result).version();
          return new Outcome.Rejected<>(
              current == 0 ? OptionalLong.empty() : OptionalLong.of(current));
        });
  }

  Request<Boolean> delete(K key, long expectedVersion) {
    return Request.of(
        new Write.Delete(namespace, keyBytes(key), expectedVersion),
        Result.Written.class::isInstance);
  }

  Request<Boolean> expire(K key, Ttl ttl) {
    return Request.of(
        new Write.Expire(namespace, keyBytes(key), ttl.expiry), Result.Written.class::isInstance);
  }

  Request<Page<K, V>> scan(Scan<K> scan) {
    byte[] prefix = scan.prefix == null ? new byte[0] : keyBytes(scan.prefix);
    return Request.of(
        new Read.Scan(namespace, prefix, scan.from, scan.limit),
        result -> {
          Result.Page page = (Result.Page) result;
          return new Page<>(
              page.rows().stream()
                  .map(row -> Map.entry(keys.decode(row.key()), entry(row.found())))
                  .toList(),
              Optional.ofNullable(page.next()).map(Scan::cursorOf));
        });
  }

  byte[] keyBytes(K key) {
    return keys.encode(requireNonNull(key, "the key is null"));
  }

  private Write putCommand(K key, V value, long expectedVersion, Ttl ttl) {
    byte[] bytes = values.encode(requireNonNull(value, "the value is null"));
    return new Write.Put(namespace, keyBytes(key), bytes, expectedVersion, ttl.expiry);
  }

  private Entry<V> entry(Result.Found found) {
    return Entry.of(values.decode(found.value()), found.version(), found.expiresAtMillis());
  }

  private static long version(Result result) {
    return ((Result.Written) result).version();
  }
}
